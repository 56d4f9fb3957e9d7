#pragma once

#include <limits>
#include <vector>

#include "regwire/methods/least_squares.hpp"

namespace regwire {

/// The condition of NCA that a TF violates. "Related TFs" are `Diagnosis::related_tfs`.
enum class IdentifiabilityViolation {
  none,
  no_targets,
  identical,            ///< It has the same targets as the related TFs.
  nested,               ///< Its targets are a subset of those of each related TF.
  too_few_targets,      ///< It and the related TFs have fewer targets than TFs (Hall's condition).
  masked,               ///< Hall's condition fails for it outside each related TF's targets.
  masks_others,         ///< Hall's condition fails for the related TFs outside its targets.
  too_few_samples,      ///< The network already has `SelectionOptions::max_tf_count` TFs.
  too_many_regulators,  ///< A target already has `SelectionOptions::max_regulator_count` TFs.
};

struct Diagnosis {
  IdentifiabilityViolation violation = IdentifiabilityViolation::none;
  std::vector<int> related_tfs;

  [[nodiscard]] bool is_identifiable() const { return violation == IdentifiabilityViolation::none; }
};

/// Liao's conditions on a network's sparsity pattern, tested exactly by bipartite matching: the TFs
/// can be matched to distinct targets, also after any one TF and its targets are removed.
class Identifiability {
 public:
  /// @param network genes x TFs
  explicit Identifiability(const SparseMatrix& network, const RunContext& run = {});

  [[nodiscard]] bool is_compliant() const;
  [[nodiscard]] const Diagnosis& get_diagnosis(int tf) const { return diagnoses_[tf]; }
  [[nodiscard]] const std::vector<int>& get_targets(int tf) const { return targets_[tf]; }

  /// For each TF, the symmetric closure of `Diagnosis::related_tfs`, in ascending order.
  [[nodiscard]] std::vector<std::vector<int>> list_confounded_tfs() const;

  /// The violation that adding `tf` to a compliant set of TFs would cause.
  /// @param is_selected one flag per TF, which marks the set
  [[nodiscard]] Diagnosis find_conflict(const std::vector<bool>& is_selected, int tf) const;

  /// Whether the fit is locally unique under the constraints `zeros`.
  [[nodiscard]] bool is_identifiable_with(const std::vector<FixedZero>& zeros) const;

 private:
  [[nodiscard]] std::vector<int> find_unmatchable_tfs(const std::vector<int>& tfs,
                                                      int removed_tf) const;
  [[nodiscard]] Diagnosis diagnose_containment(int tf, const std::vector<int>& candidates) const;
  [[nodiscard]] Diagnosis diagnose_tf(int tf) const;

  Index gene_count_;
  std::vector<std::vector<int>> targets_;
  std::vector<int> unmatchable_tfs_;           ///< In the complete network.
  std::vector<std::vector<int>> masked_tfs_;   ///< For each TF, the TFs unmatchable without it.
  std::vector<std::vector<int>> masking_tfs_;  ///< The transpose of `masked_tfs_`.
  std::vector<Diagnosis> diagnoses_;
};

struct SelectionOptions {
  Index max_tf_count = std::numeric_limits<Index>::max();  ///< In one network.
  /// Of one gene: the condition of NCAr.
  Index max_regulator_count = std::numeric_limits<Index>::max();
  std::vector<int> preferred_tfs{};  ///< Tried first; the others follow by descending target count.
  bool is_strict = false;            ///< Also removes the targets of rejected TFs.
  std::vector<FixedZero> zeros{};
};

struct CompliantNetwork {
  std::vector<int> tfs;              ///< In ascending order.
  std::vector<int> genes;            ///< In ascending order.
  std::vector<Diagnosis> diagnoses;  ///< For every TF of the input; no violation if it is in `tfs`.
};

/// A maximal identifiable set of TFs of `network` (genes x TFs), selected greedily.
[[nodiscard]] CompliantNetwork reduce_network(const SparseMatrix& network,
                                              const SelectionOptions& options,
                                              const RunContext& run = {});

/// Covers the TFs that have targets with compliant sets, by first fit. Each set is in ascending
/// order.
/// @param share_tfs extends each set by all other TFs that keep it compliant
[[nodiscard]] std::vector<std::vector<int>> split_network(const SparseMatrix& network,
                                                          const SelectionOptions& options,
                                                          bool share_tfs,
                                                          const RunContext& run = {});

}  // namespace regwire
