#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/enum_names.hpp"
#include "regwire/core/diagnostics.hpp"
#include "regwire/evaluation/options.hpp"
#include "regwire/io/network.hpp"

namespace regwire {

inline const EnumNames<GoldGenes> gold_genes_names{{GoldGenes::targets, "targets"},
                                                   {GoldGenes::genes, "genes"}};

/// Per-TF scores skip a TF with fewer prior edges, so that methods that drop different small
/// regulons remain comparable.
inline constexpr Index min_evaluated_prior_edges = 5;

/// The TF-gene pairs that are evaluated: every TF with every gene except its own.
struct Universe {
  Names tfs;                 ///< Sorted.
  Names genes;               ///< Sorted.
  std::vector<int> tf_rows;  ///< The index in `genes` of each TF's own gene, or -1.

  Universe(Names tf_names, Names gene_names);
  /// Spans the TFs and genes of the edges of `gold`, ignoring self-edges.
  Universe(const Network& gold, GoldGenes gene_set);

  [[nodiscard]] Index count_pairs() const;
};

/// Maps the source and target indices of a network to the indices of a universe.
class UniverseIndexMap {
 public:
  UniverseIndexMap(const Network& network, const Universe& universe);

  /// Empty if `edge` is outside the universe.
  [[nodiscard]] std::optional<GeneTfPair> find_pair(const Edge& edge) const {
    const GeneTfPair pair{gene_of_target_[edge.target], tf_of_source_[edge.source]};
    if (pair.gene < 0 || pair.tf < 0 || gene_of_source_[edge.source] == pair.gene) return {};
    return pair;
  }

 private:
  std::vector<int> tf_of_source_;
  std::vector<int> gene_of_target_;
  std::vector<int> gene_of_source_;
};

/// The edges inside `universe` as genes x TFs. Values are signs; an unknown sign is a stored 0.
[[nodiscard]] SparseMatrix build_edge_matrix(const Network& network, const Universe& universe);

/// Warns if under a tenth of the TFs or targets of `network` match `universe`, so that a score at
/// chance level is not the only symptom of mismatched identifiers.
/// @param path the name of `network` in messages
/// @throws InputError if no TF or no target matches
void check_name_overlap(const Network& network, const std::string& path, const Universe& universe,
                        Diagnostics& diagnostics);

}  // namespace regwire
