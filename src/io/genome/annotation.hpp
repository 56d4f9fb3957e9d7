#pragma once

#include <map>
#include <string>
#include <vector>

#include "regwire/core/run_context.hpp"

namespace regwire {

/// The half-open range [start, end) of zero-based coordinates.
struct GenomicInterval {
  std::string chromosome;
  int start = 0;
  int end = 0;
  bool is_reverse = false;
};

struct AnnotatedGene {
  GenomicInterval interval;
  /// Its names by attribute, such as `gene_name` and `locus_tag`. The name column of BED is `Name`.
  std::map<std::string, std::string> names;
};

struct Annotation {
  std::vector<AnnotatedGene> genes;
  std::vector<GenomicInterval> start_codons;      ///< The first codon of each coding transcript.
  std::map<std::string, int> chromosome_lengths;  ///< From `##sequence-region` lines.
};

/// The attributes that name a gene, in order of preference.
inline const Names gene_name_attributes{"gene_name", "Name", "gene", "locus_tag", "gene_id", "ID"};

inline constexpr Index max_annotated_gene_count = 2'000'000;

/// Reads GFF3, GTF or BED. Without gene rows, a gene spans the rows that have its `gene_id`.
/// @throws InputError
[[nodiscard]] Annotation read_annotation(const std::string& path, const RunContext& run);

}  // namespace regwire
