#pragma once

#include <optional>
#include <string>
#include <vector>

#include "regwire/io/expression.hpp"
#include "regwire/io/network.hpp"

namespace regwire {

/// The transformation that puts expression on a log scale.
enum class Transform {
  counts,  ///< Normalise for depth, then take log2(x + 1).
  log,     ///< Take log2(x + 1).
  none,
};

/// What the columns of the expression matrix are.
enum class DataType {
  bulk,         ///< Expression levels of bulk or pseudobulk samples.
  single_cell,  ///< Expression levels of single cells.
  fold_change,  ///< Contrasts, such as log fold changes or t-statistics; 0 means no change.
};

struct CellOptions {
  Names pseudobulk;    ///< Annotation columns: cells with equal values in all of them are summed.
  int min_cells = 10;  ///< Pseudobulk samples of fewer cells are dropped.
  /// The rank to which many samples are reduced; chosen from the number of TFs if unset. A higher
  /// rank is slower and more accurate. At the number of samples or above, nothing is reduced.
  std::optional<int> components;
};

/// The inputs of every command that reads expression, and how to preprocess them.
struct InputOptions {
  ExpressionInput expression;
  std::vector<TableInput> prior;
  /// Candidate TFs, in addition to those of `prior`. With neither, every gene is a candidate.
  TableInput tfs;
  TableInput tf_roles;  ///< A table of TFs that are known to be activators or repressors.
  ExpressionReadOptions expression_format;
  NetworkReadOptions prior_format;
  TableInput exclude;  ///< Genes to drop.
  /// TFs of the prior with fewer measured targets are dropped; 1 if unset.
  std::optional<int> min_targets;
  TableInput batch;          ///< A table of each sample's batch; the batch means are removed.
  TableInput groups;         ///< Sample metadata, which become `Dataset::sample_annotations`.
  std::string by;            ///< An annotation column: one fit for each of its groups.
  std::string batch_column;  ///< A column of `batch` or, if that is unset, of the annotations.
  TableInput aliases;        ///< Pairs of a name and its replacement.
  std::optional<Transform> transform;  ///< Detected from the values if unset.
  std::optional<DataType> data_type;   ///< Detected from the values if unset.
  /// Unlogged genes that are detected in fewer samples are dropped; chosen from the number of
  /// samples if unset.
  std::optional<int> min_detected;
  CellOptions cells;
  /// For rank-based scores: drops no constant or rare gene, and fits no batch or depth effect to
  /// cells.
  bool keep_all_genes = false;
};

}  // namespace regwire
