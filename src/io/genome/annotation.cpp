#include "io/genome/annotation.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "io/genome/line_reader.hpp"
#include "io/text/numbers.hpp"

namespace regwire {
namespace {

using AnnotationFields = std::vector<std::string_view>;

/// The value of `key` in a GFF3 (key=value;) or GTF (key "value";) attribute column.
std::string find_attribute(std::string_view attributes, std::string_view key) {
  for (auto start = attributes.find(key); start != std::string_view::npos;
       start = attributes.find(key, start + 1)) {
    const std::string_view before =
        attributes.substr(0, attributes.substr(0, start).find_last_not_of(' ') + 1);
    std::string_view value = attributes.substr(start + key.size());
    if (!(before.empty() || before.ends_with(';')) ||
        !(value.starts_with('=') || value.starts_with(' ')))
      continue;
    value = value.substr(1, value.find(';') - 1);
    const auto first = value.find_first_not_of("\" ");
    if (first == std::string_view::npos) return {};
    return std::string(value.substr(first, value.find_last_not_of("\" ") + 1 - first));
  }
  return {};
}

void extend_interval(GenomicInterval& interval, const GenomicInterval& other) {
  interval.start = std::min(interval.start, other.start);
  interval.end = std::max(interval.end, other.end);
}

class AnnotationParser {
 public:
  explicit AnnotationParser(const std::string& path) : reader_(path) {}

  Annotation parse(const RunContext& run) {
    while (const auto line = reader_.read_line()) {
      run.throw_if_cancelled();
      if (line->starts_with("##FASTA")) break;
      if (line->starts_with("##sequence-region")) add_chromosome_length(split_tokens(*line, " \t"));
      if (line->starts_with('#') || line->starts_with("track") || line->starts_with("browser"))
        continue;
      const AnnotationFields fields = split_tokens(*line, line->contains('\t') ? "\t" : " ");
      if (fields.empty()) continue;
      if (!is_bed_) is_bed_ = fields.size() >= 3 && is_number(fields[1]) && is_number(fields[2]);
      *is_bed_ ? add_bed_row(fields) : add_gff_row(fields);
      if (std::ssize(annotation_.genes) + std::ssize(merged_genes_) > max_annotated_gene_count) {
        reader_.throw_error(
            fmt::format("the annotation exceeds the limit of {} genes", max_annotated_gene_count));
      }
    }
    if (annotation_.genes.empty()) annotation_.genes = std::move(merged_genes_);
    if (annotation_.genes.empty())
      reader_.throw_error("found no gene; expected GFF3, GTF or BED with 6 columns");
    for (auto& [transcript, codon] : coding_spans_) {
      codon.is_reverse ? codon.start = codon.end - 3 : codon.end = codon.start + 3;
      if (codon.start >= 0) annotation_.start_codons.push_back(std::move(codon));
    }
    return std::move(annotation_);
  }

 private:
  void add_chromosome_length(const AnnotationFields& fields) {
    if (fields.size() != 4 || fields[2] != "1") return;
    annotation_.chromosome_lengths[std::string(fields[1])] = reader_.parse_coordinate(fields[3]);
  }

  [[nodiscard]] GenomicInterval make_interval(std::string_view chromosome, int start, int end,
                                              std::string_view strand) const {
    if (start < 0 || end < start || end > max_sequence_length - 3)
      reader_.throw_error("the start must be in [1, end]");
    if (strand != "+" && strand != "-")
      reader_.throw_error("a gene needs a strand, + or -, which locates its promoter");
    return {std::string(chromosome), start, end, strand == "-"};
  }

  void add_bed_row(const AnnotationFields& fields) {
    if (fields.size() < 6)
      reader_.throw_error("genes in BED need 6 columns, with the name and the strand");
    annotation_.genes.push_back({make_interval(fields[0], reader_.parse_coordinate(fields[1]),
                                               reader_.parse_coordinate(fields[2]), fields[5]),
                                 {{"Name", std::string(fields[3])}}});
  }

  void add_gff_row(const AnnotationFields& fields) {
    if (fields.size() < 9) {
      reader_.throw_error(
          fmt::format("expected the 9 tab-separated columns of GFF3 or GTF, but found {}; the file "
                      "may be truncated",
                      fields.size()));
    }
    const std::string_view type = fields[2];
    const std::string_view attributes = fields[8];
    const bool is_gene = type == "gene" || type == "pseudogene" || type.ends_with("_gene");
    // Once there are gene rows, only the coding spans of the other rows are used.
    if (fields[6] == "." || fields[6] == "?" ||
        !(is_gene || type == "CDS" || annotation_.genes.empty()))
      return;
    const GenomicInterval interval =
        make_interval(fields[0], reader_.parse_coordinate(fields[3]) - 1,
                      reader_.parse_coordinate(fields[4]), fields[6]);
    if (is_gene) {
      annotation_.genes.push_back(make_gene(interval, attributes));
      return;
    }
    if (type == "CDS") add_coding_row(interval, attributes);
    if (annotation_.genes.empty()) merge_into_gene(interval, type, attributes);
  }

  static AnnotatedGene make_gene(const GenomicInterval& interval, std::string_view attributes) {
    AnnotatedGene gene{interval, {}};
    for (const std::string& key : gene_name_attributes) {
      if (std::string name = find_attribute(attributes, key); !name.empty())
        gene.names[key] = std::move(name);
    }
    return gene;
  }

  void add_coding_row(const GenomicInterval& interval, std::string_view attributes) {
    const std::string transcript =
        find_attribute(attributes, "transcript_id") + find_attribute(attributes, "Parent");
    if (transcript.empty()) return;
    extend_interval(
        coding_spans_.try_emplace(interval.chromosome + transcript, interval).first->second,
        interval);
  }

  void merge_into_gene(const GenomicInterval& interval, std::string_view type,
                       std::string_view attributes) {
    std::string id = find_attribute(attributes, "gene_id");
    // Prokaryotic annotations may have only CDS rows.
    if (id.empty() && type == "CDS") id = find_attribute(attributes, "ID");
    if (id.empty()) return;
    const auto [entry, is_new] =
        merged_indices_.try_emplace(interval.chromosome + '\t' + id, merged_genes_.size());
    if (is_new) merged_genes_.push_back(make_gene(interval, attributes));
    extend_interval(merged_genes_[entry->second].interval, interval);
  }

  LineReader reader_;
  std::optional<bool> is_bed_;
  Annotation annotation_;
  std::vector<AnnotatedGene> merged_genes_;
  std::unordered_map<std::string, std::size_t> merged_indices_;
  std::unordered_map<std::string, GenomicInterval> coding_spans_;
};

}  // namespace

Annotation read_annotation(const std::string& path, const RunContext& run) {
  return AnnotationParser(path).parse(run);
}

}  // namespace regwire
