#include "io/network/sequence_files.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/text/numbers.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

[[noreturn]] void throw_sequence_error(std::string_view description,
                                       const NetworkContext& context) {
  throw InputError(fmt::format(
      "{}: {}, so it does not pair regulators with genes; 'regwire prior' builds a network from "
      "motifs, a genome and peaks",
      context.path, description));
}

/// True for "chr1", "chrX:100-200", "2L", "IV" or "NC_000913.3".
bool is_chromosome_or_region(std::string_view name) {
  constexpr std::size_t max_short_name_length = 4;
  const std::string_view chromosome = name.substr(0, name.find(':'));
  return chromosome.starts_with("chr") || chromosome.starts_with("Chr") ||
         chromosome.starts_with("NC_") ||
         (!chromosome.empty() && chromosome.size() <= max_short_name_length &&
          chromosome.find_first_not_of("0123456789IVXYLRMT") == std::string_view::npos);
}

/// True for MEME, JASPAR, HOMER, TRANSFAC and CIS-BP motifs, and for FASTA.
bool has_motif_format(std::string_view text, const Row& first_row) {
  constexpr std::size_t searched_byte_count = 4096;
  text = text.substr(0, searched_byte_count);
  const bool has_base_columns =
      first_row[1] == "A" && first_row[2] == "C" && first_row[3] == "G" && first_row[4] == "T";
  return text.starts_with('>') || text.contains("MEME version") || text.contains("\nP0  ") ||
         text.contains("\nPO  ") || text.contains("\nP0\t") || text.contains("\nPO\t") ||
         has_base_columns;
}

}  // namespace

void check_not_sequence_file(const DelimitedTextReader& reader, RowSpan head,
                             const NetworkContext& context) {
  constexpr double min_coordinate = 100;  // Excludes a matrix of small weights.
  if (has_motif_format(reader.remaining(), head.front())) {
    throw_sequence_error("this is a file of motifs or sequences", context);
  }
  constexpr int bed_start_column = 1;
  constexpr int gff_start_column = 3;
  for (const int column : {bed_start_column, gff_start_column}) {
    const auto is_region = [&](const Row& row) {
      return is_chromosome_or_region(row[0]) && is_unsigned_integer(row[column]) &&
             is_unsigned_integer(row[column + 1]) && !context.is_measured(row[1]) &&
             parse_number<double>(row[column + 1], {}) >
                 std::max(min_coordinate, *parse_number<double>(row[column], {}));
    };
    if (is_typical_of(head, is_region))
      throw_sequence_error("this is a file of genomic regions", context);
  }
}

void check_targets_are_not_regions(RowSpan head, int target_column, const NetworkContext& context) {
  // A bare number may be a gene id.
  const auto has_region = [&](const Row& row) {
    const std::string_view name = row[target_column];
    return is_chromosome_or_region(name) && (name.starts_with("chr") || name.contains(':')) &&
           !context.is_measured(name);
  };
  if (is_typical_of(head, has_region)) {
    throw_sequence_error(fmt::format("its targets are genomic regions such as {}",
                                     quote_for_message(head.front()[target_column])),
                         context);
  }
}

}  // namespace regwire
