#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/name_matching.hpp"
#include "preprocess/aliases.hpp"
#include "preprocess/detection/data_type.hpp"
#include "regwire/preprocess/preprocess.hpp"

// The steps of `preprocess`, in their order.
namespace regwire {

/// Transposes a plain table if its genes are the columns, and selects the list of gene names that
/// overlaps `reference` best.
/// @param reference the genes that the other inputs name
/// @return the orientation of the input
Orientation orient_expression(Expression& expression, std::optional<Orientation> requested,
                              const Names& reference, const Aliases& aliases,
                              const std::string& path, Diagnostics& diagnostics);

/// Numbers the unnamed samples, and appends a suffix to repeated names.
/// @return the names without suffixes, by which sample metadata are joined
Names make_sample_names_unique(Names& samples, ReadLog& log);

/// Adds the columns of the sample metadata `groups` to `annotations`.
void join_groups(const TableInput& groups, const Names& samples, Table& annotations,
                 Diagnostics& diagnostics);

/// Replaces cells by the dense sums of their groups, if `options.pseudobulk` names any columns.
/// Annotations that are constant within each group are retained.
/// @throws InputError if the values are logged
void aggregate_pseudobulk(Expression& expression, const InputOptions& input,
                          Diagnostics& diagnostics, const RunContext& run);

/// Whether `input.batch` is a table, as opposed to unset or the name of a column of `annotations`.
[[nodiscard]] bool is_batch_table(const InputOptions& input, const Table& annotations);

/// Each sample's batch; empty if `input` has no batches.
[[nodiscard]] TextColumn read_batch_labels(const InputOptions& input, const Names& samples,
                                           const Table& annotations, Diagnostics& diagnostics);

/// The divisor of each sample's counts. Their geometric mean is 1. No sample may be all zero.
[[nodiscard]] Vector compute_size_factors(const Matrix& counts, const RunContext& run);

/// Sets `data.expression` from dense values: imputed, logged and free of batch means. Genes and
/// samples without signal are dropped from `data`.
/// @param gene_of_row for each row of `values`, its index in `data.genes`, or -1 to drop it; rows
///   of one gene are summed, or averaged if they are not counts
void normalise_samples(Dataset& data, Matrix values, const std::vector<ValueSummary>& summaries,
                       const std::vector<int>& gene_of_row,
                       const DataInterpretation& interpretation, const InputOptions& input,
                       Diagnostics& diagnostics, const RunContext& run);

/// `normalise_samples` for sparse single cells, without a copy. It also removes the trend with
/// depth.
void normalise_cells(Dataset& data, std::shared_ptr<const CellSource> values,
                     const std::vector<ValueSummary>& summaries,
                     const std::vector<int>& gene_of_row, const DataInterpretation& interpretation,
                     const InputOptions& input, Diagnostics& diagnostics, const RunContext& run);

/// Whether `values` differ by more than rounding error. A single value, which is a fold change,
/// counts as variable.
[[nodiscard]] bool is_variable(const Eigen::Ref<const Eigen::RowVectorXf>& values);

struct PriorFile {
  std::string path;
  Network network;
};

/// The key of a prior in `run.json`: "prior", "prior_2" and so on.
[[nodiscard]] std::string make_prior_option_name(std::size_t prior_index);

/// Sets the TFs and priors of `data`.
/// @param measured all genes of the expression input, of which `data.genes` is a subset
/// @param listed_tf_rows genes that are TFs even without prior edges
void join_priors(Dataset& data, std::vector<PriorFile> files, const Names& measured,
                 const std::vector<int>& listed_tf_rows, Diagnostics& diagnostics);

/// The sorted indices in `data.genes` of those of `tfs` that are usable genes.
[[nodiscard]] std::vector<int> find_listed_tf_rows(const Dataset& data, const Names& tfs,
                                                   const Names& measured, const std::string& path,
                                                   bool has_prior, Diagnostics& diagnostics);

/// `Dataset::tf_roles` for `tfs`.
[[nodiscard]] std::vector<int> read_tf_roles(const TableInput& input, const Names& tfs,
                                             const Aliases& aliases, Diagnostics& diagnostics);

/// An edge of a prior, as indices into a dataset.
struct IndexedEdge {
  int gene = 0;
  int tf = 0;
  int sign = 0;
  float confidence = 1;
};

/// Fills the matrices of `data.priors`, `data.pattern` and `data.signs` from each prior's edges.
/// TFs with too few targets are removed from `data`, and appended to `dropped` with their edges.
/// @param required_tfs sorted names of TFs that need no targets if they are measured
void set_regulons(Dataset& data, std::vector<std::vector<IndexedEdge>> edges,
                  const Names& required_tfs, std::vector<DroppedItem>& dropped);

/// Appends dropped items in an order that does not depend on that of the inputs.
void add_dropped_sorted(std::vector<DroppedItem> dropped, Diagnostics& diagnostics);

/// The indices of the sorted `names` in the order of their first occurrence in `input_names`.
[[nodiscard]] std::vector<int> find_input_order(const Names& names, const Names& input_names);

}  // namespace regwire
