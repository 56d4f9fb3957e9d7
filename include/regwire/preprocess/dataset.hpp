#pragma once

#include <string>
#include <vector>

#include "regwire/core/matrix.hpp"
#include "regwire/io/table.hpp"
#include "regwire/preprocess/expression_matrix.hpp"
#include "regwire/preprocess/input_options.hpp"

namespace regwire {

/// One prior, as genes x TFs. Both matrices have the same sparsity pattern.
struct Prior {
  std::string name;
  SparseMatrix confidences;  ///< Positive; all 1 if the input has none.
  SparseMatrix signs;        ///< 1, -1, or a stored 0 where the sign is unknown.
  bool has_signs = false;
  bool has_confidences = false;
};

/// Expression and priors joined by name. Genes and TFs are sorted by name, so that results do not
/// depend on the order of the inputs.
struct Dataset {
  Names genes;
  Names tfs;
  Names samples;
  ExpressionMatrix expression;
  DataType data_type = DataType::bulk;

  std::vector<int> tf_rows;  ///< Each TF's index in `genes`, or -1 if it is not measured.
  /// For each TF, from `InputOptions::tf_roles`: 1 for an activator, -1 for a repressor, else 0.
  /// Empty if that input is unset.
  std::vector<int> tf_roles{};
  std::vector<Prior> priors;
  /// Every TF of a prior has at least this many targets in `pattern`, unless `InputOptions::tfs`
  /// lists it.
  int min_targets = 1;
  SparseMatrix pattern;  ///< Genes x TFs: 1 wherever some prior has an edge.
  SparseMatrix signs;    ///< On `pattern`: the sign that the priors agree on, or a stored 0.

  /// One row per sample, from `groups` or the expression file; may have no columns.
  Table sample_annotations;
  /// Each sample's batch, as a code from 0, if batch means were removed; otherwise empty.
  std::vector<int> batches{};

  /// The indices of `genes` in the order of the expression input.
  std::vector<int> input_gene_order{};
  /// The indices of `tfs` in the order of their first occurrence in the priors.
  std::vector<int> input_tf_order{};
};

}  // namespace regwire
