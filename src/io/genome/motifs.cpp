#include "io/genome/motifs.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <span>

#include <fmt/format.h>

#include "io/genome/line_reader.hpp"
#include "io/messages.hpp"
#include "io/text/numbers.hpp"

namespace regwire {
namespace {

using MotifTokens = std::span<const std::string_view>;

/// The finite numbers at the start of `tokens`.
std::vector<float> parse_leading_numbers(MotifTokens tokens) {
  std::vector<float> numbers;
  for (const std::string_view token : tokens) {
    const std::optional<float> number = parse_number<float>(token, DecimalMark::point);
    if (!number || !std::isfinite(*number)) break;
    numbers.push_back(*number);
  }
  return numbers;
}

/// One parser serves all formats, since each is a header followed by rows of a matrix.
class MotifParser {
 public:
  explicit MotifParser(const std::string& path) : reader_(path) {}

  std::vector<MotifRecord> parse() {
    while (const auto line = reader_.read_line()) {
      const auto tokens = split_tokens(*line, " \t[]|");
      if (tokens.empty() || line->starts_with('#')) continue;
      if (!is_meme_ && (line->starts_with("MEME version") || tokens[0] == "MOTIF")) {
        is_meme_ = true;
        current_ = {};
      }
      is_meme_ ? parse_meme_line(*line, tokens) : parse_other_line(*line, tokens);
    }
    if (has_terminators_ && !rows_.empty())
      reader_.throw_error("the last motif lacks its '//'; the file is truncated");
    complete_motif();
    if (motifs_.empty())
      reader_.throw_error("found no motif; expected MEME, JASPAR, TRANSFAC, HOMER or CIS-BP");
    return std::move(motifs_);
  }

 private:
  void parse_meme_line(std::string_view line, MotifTokens tokens) {
    if (tokens[0] == "MOTIF" && tokens.size() > 1) {
      complete_motif();
      current_.id = tokens[1];
      if (tokens.size() > 2 && tokens[2] != "NA" && !tokens[2].starts_with("MEME"))
        current_.name = tokens[2];
    } else if (tokens[0] == "letter-probability") {
      const auto settings = split_tokens(line, " \t=");
      const auto find_setting = [&](std::string_view key) -> std::optional<double> {
        const auto found = std::ranges::find(settings, key);
        return settings.end() - found < 2 ? std::nullopt
                                          : parse_number<double>(found[1], DecimalMark::point);
      };
      if (find_setting("alength").value_or(4) != 4)
        reader_.throw_error("the motif's alphabet is not A, C, G and T");
      current_.site_count = find_setting("nsites");
      declared_width_ = find_setting("w");
      is_in_matrix_ = true;
    } else if (is_in_matrix_) {
      std::vector<float> row = parse_leading_numbers(tokens);
      is_in_matrix_ = !row.empty();
      if (is_in_matrix_) add_row(std::move(row));
    }
  }

  void parse_other_line(std::string_view line, MotifTokens tokens) {
    const std::string_view key = tokens[0];
    if (line.starts_with('>')) {
      complete_motif();
      parse_fasta_style_header(line.substr(1));
    } else if (key == "//") {
      has_terminators_ = true;
      complete_motif();
    } else if (key == "P0" || key == "PO" || key == "Pos") {
      has_position_column_ = true;
    } else if (std::vector<float> row = parse_leading_numbers(tokens); !row.empty()) {
      if (has_position_column_) row.erase(row.begin());
      add_row(std::move(row));
    } else if (tokens.size() > 1 && rows_.size() < 4 &&
               key.substr(0, key.find(':')) == std::string_view(&"ACGT"[rows_.size()], 1)) {
      has_base_rows_ = true;
      add_row(parse_leading_numbers(tokens.subspan(1)));
    } else {
      parse_metadata(tokens);
    }
  }

  void parse_fasta_style_header(std::string_view header) {
    const auto fields = split_tokens(header, header.contains('\t') ? "\t" : " ");
    if (fields.empty()) reader_.throw_error("the motif's header has no name");
    // HOMER writes the consensus, the name and a threshold.
    const bool is_homer = fields.size() > 2 && is_number(fields[2]);
    current_.id = fields[is_homer ? 1 : 0];
    if (fields.size() > 1) current_.name = fields[1];
    has_header_ = true;
  }

  /// The tagged lines of TRANSFAC and CIS-BP, and the bare names of UniPROBE.
  void parse_metadata(MotifTokens tokens) {
    const std::string_view key = tokens[0];
    const bool is_bare_name = tokens.size() == 1 && key.size() > 2;
    if (!rows_.empty() && (is_bare_name || key == "AC" || key == "ID" || key == "TF"))
      complete_motif();
    if (is_bare_name) current_.id = key;
    if (tokens.size() < 2) return;
    if (key == "AC" || key == "Motif" || (key == "ID" && current_.id.empty()))
      current_.id = tokens[1];
    if (key == "ID" || key == "NA") current_.name = tokens[1];
    if (key == "TF" && tokens[1] == "Name" && tokens.size() > 2) current_.name = tokens[2];
  }

  void add_row(std::vector<float> row) {
    if (std::ssize(rows_) >= max_motif_width || std::ssize(row) > max_motif_width) {
      reader_.throw_error(
          fmt::format("the motif exceeds the limit of {} positions", max_motif_width));
    }
    if (row.empty() || (!rows_.empty() && row.size() != rows_.front().size())) {
      reader_.throw_error("the rows of the motif differ in length; the file may be truncated");
    }
    rows_.push_back(std::move(row));
  }

  [[nodiscard]] Matrix build_matrix() const {
    Matrix values(std::ssize(rows_), rows_.empty() ? 0 : std::ssize(rows_.front()));
    for (Index row = 0; row < values.rows(); ++row)
      std::ranges::copy(rows_[row], values.row(row).data());
    if (has_base_rows_ || (values.cols() != 4 && !is_meme_ && !has_position_column_))
      values.transposeInPlace();
    if (values.cols() != 4 ||
        static_cast<double>(values.rows()) != declared_width_.value_or(values.rows())) {
      reader_.throw_error(fmt::format("the motif {} is incomplete; the file may be truncated",
                                      quote_for_message(current_.id)));
    }
    return values;
  }

  void complete_motif() {
    // CIS-BP lists TFs without a matrix. In other formats a header announces one.
    if (!rows_.empty() || has_header_ || (is_meme_ && !current_.id.empty())) {
      Matrix values = build_matrix();
      // Negative entries are log-odds, as in HOCOMOCO's weight matrices.
      const bool is_log_odds = (values.array() < 0).any();
      if (is_log_odds)
        values = (values.colwise() - values.rowwise().maxCoeff()).array().exp().eval();
      const double mean_total = values.cast<double>().sum() / static_cast<double>(values.rows());
      if (!is_log_odds && mean_total > 1.5) current_.site_count = mean_total;
      for (auto row : values.rowwise()) {
        const double total = row.cast<double>().sum();
        total > 0 ? row = (row.cast<double>() / total).cast<float>() : row.setConstant(0.25F);
      }
      current_.frequencies = std::move(values);
      if (!(current_.site_count >= 1)) current_.site_count.reset();
      if (current_.id.empty()) current_.id = std::filesystem::path(reader_.path()).stem().string();
      if (current_.name.empty()) current_.name = current_.id;
      motifs_.push_back(std::move(current_));
    }
    if (std::ssize(motifs_) > max_motif_count)
      reader_.throw_error(fmt::format("the file exceeds the limit of {} motifs", max_motif_count));
    current_ = {};
    rows_.clear();
    declared_width_.reset();
    has_header_ = has_base_rows_ = has_position_column_ = is_in_matrix_ = false;
  }

  LineReader reader_;
  std::vector<MotifRecord> motifs_;
  bool is_meme_ = false;
  bool has_terminators_ = false;

  MotifRecord current_;
  std::vector<std::vector<float>> rows_;
  std::optional<double> declared_width_;
  bool has_header_ = false;
  bool has_base_rows_ = false;
  bool has_position_column_ = false;
  bool is_in_matrix_ = false;
};

}  // namespace

std::vector<MotifRecord> read_motifs(const std::string& path) { return MotifParser(path).parse(); }

}  // namespace regwire
