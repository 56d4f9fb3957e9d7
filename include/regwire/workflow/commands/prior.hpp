#pragma once

#include <optional>
#include <string>
#include <vector>

#include "regwire/core/run_context.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// Where the binding sites of a gene are expected.
enum class PromoterWindows {
  compact,    ///< Up to 1,000 bases upstream, as in yeast, flies and plants.
  mammalian,  ///< Around the start site, and in peaks up to 100,000 bases away.
  bacterial,  ///< Up to 300 bases upstream of the gene's predicted operon.
};

struct PriorRequest {
  TableInput genome;  ///< A FASTA file. Like `annotation`, `motifs` and `peaks`, only as a path.
  TableInput annotation;  ///< GFF3, GTF or BED.
  std::vector<TableInput> motifs;
  TableInput motif_map;  ///< Pairs of a motif and its TF.
  /// With `motifs`, the regions to search. Without, ChIP peaks whose names are their TFs.
  TableInput peaks;
  TableInput links;  ///< Pairs of a peak and a gene, which replace the windows.
  TableInput aliases;
  /// The attribute that names the genes. If unset, the one under which most TFs are genes.
  std::string gene_attribute;
  std::optional<PromoterWindows> windows;  ///< Detected from the annotation if unset.
  std::optional<int> targets_per_tf;       ///< A fraction of the genes if unset.
  bool skip_masked = false;                ///< Whether lower-case bases match no motif.
};

/// `regwire prior`. Its tables are "edges" and, with motifs, "sites" and "motifs".
[[nodiscard]] Result build_prior(PriorRequest request, const RunContext& run = {});

}  // namespace regwire
