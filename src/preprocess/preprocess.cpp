#include <algorithm>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "io/name_matching.hpp"
#include "io/read_table.hpp"
#include "preprocess/steps.hpp"
#include "preprocess/storage.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

void check_shape(const Expression& expression, const std::string& path) {
  const auto& source = expression.cell_source;
  const auto [rows, columns] =
      source
          ? std::pair(source->row_count(), source->cell_count())
          : std::visit([](const auto& values) { return std::pair(values.rows(), values.cols()); },
                       expression.values);
  if (rows == 0 || columns == 0) throw InputError(fmt::format("{}: it holds no values", path));
  const auto is_compatible = [](Index size, Index expected_size) {
    return size == 0 || size == expected_size;
  };
  if (rows != std::ssize(expression.genes) || columns != std::ssize(expression.samples) ||
      !is_compatible(expression.sample_annotations.rows(), columns)) {
    throw InputError(
        fmt::format("{}: shape mismatch: the matrix is {} x {}, but there are {} gene names, {} "
                    "sample names and {} rows of annotations",
                    path, rows, columns, expression.genes.size(), expression.samples.size(),
                    expression.sample_annotations.rows()));
  }
}

Expression load_expression(InputOptions& input, Diagnostics& diagnostics, const RunContext& run) {
  // 2.4 GB. A larger file is read again for each pass over its cells.
  constexpr Index min_streamed_entry_count = 300'000'000;
  if (!input.expression.is_set()) throw UsageError("`expression` is required");
  ExpressionReadOptions options = input.expression_format;
  options.min_streamed_entry_count =
      options.min_streamed_entry_count.value_or(min_streamed_entry_count);
  ReadLog log;
  const std::string path = input.expression.path;
  Expression expression = read_expression(std::exchange(input.expression, path), options, log, run);
  check_shape(expression, path);
  diagnostics.log_input("expression", path, log);
  return expression;
}

void warn_of_date_conversion(const Names& names, ReadLog& log) {
  const Names converted = sort_unique_names(find_date_converted_names(names));
  if (converted.empty()) return;
  log.warnings.push_back(fmt::format(
      "{} names look like genes that a spreadsheet turned into dates or numbers ({}); they are not "
      "repaired, as 1-Mar may be MARCH1 or MARC1. Restore them, or set `aliases`",
      converted.size(), format_examples(converted)));
}

void log_renamed_count(Index renamed_count, ReadLog& log) {
  if (renamed_count > 0)
    log.notes.push_back(fmt::format("{} names are replaced by aliases", renamed_count));
}

std::vector<PriorFile> read_priors(const InputOptions& input, const Expression& expression,
                                   const Aliases& aliases, Diagnostics& diagnostics,
                                   const RunContext& run) {
  if (input.prior.empty()) return {};
  Names candidates = expression.genes;
  for (const auto& alternative : expression.alternative_gene_names)
    candidates.append_range(alternative.names);
  if (!expression.orientation_known) {
    candidates.append_range(expression.samples);
    for (const auto& alternative : expression.alternative_sample_names)
      candidates.append_range(alternative.names);
  }
  aliases.rename_all(candidates);
  std::vector<PriorFile> files;
  for (const TableInput& prior : input.prior) {
    ReadLog log;
    Network network = read_network(prior, input.prior_format, candidates, log, run);
    if (network.edges.empty()) throw InputError(fmt::format("{}: it holds no edges", prior.path));
    log_renamed_count(aliases.rename_all(network, log), log);
    warn_of_date_conversion(network.targets, log);
    diagnostics.log_input(make_prior_option_name(files.size()), prior.path, log);
    files.push_back({prior.path, std::move(network)});
  }
  return files;
}

/// Sorted and unique, before aliases.
Names read_name_list(const char* option, const TableInput& input, Diagnostics& diagnostics) {
  if (!input.is_set()) return {};
  ReadLog log;
  Names names = read_names(input, log);
  diagnostics.log_input(option, input.path, log);
  return sort_unique_names(std::move(names));
}

Names apply_aliases(Names names, const Aliases& aliases) {
  aliases.rename_all(names);
  return sort_unique_names(std::move(names));
}

/// The columns of `annotations` that decide the pseudobulk samples and their batches.
Table select_pseudobulk_labels(const Names& samples, const Table& annotations,
                               const InputOptions& input) {
  Table labels;
  labels.add("sample", samples);
  for (const Column& column : annotations.columns) {
    const bool is_used = std::ranges::contains(input.cells.pseudobulk, column.name) ||
                         column.name == input.batch.path || column.name == input.batch_column;
    if (is_used && !column.name.empty()) labels.add(column.name, column.values);
  }
  return labels;
}

/// Sets `data.genes` to the measured genes that are not excluded. Returns each row's gene, or -1.
std::vector<int> select_genes(Dataset& data, const Names& rows, const Names& measured,
                              const Names& excluded, const InputOptions& input,
                              Diagnostics& diagnostics) {
  std::vector<DroppedItem> dropped;
  if (const auto unnamed_count = std::ranges::count(rows, ""); unnamed_count > 0) {
    dropped.push_back({"gene", "", "", fmt::format("has no name ({} rows)", unnamed_count)});
    diagnostics.warnings.push_back(fmt::format("{}: {} rows without a gene's name are left out",
                                               input.expression.path, unnamed_count));
  }
  std::vector<bool> is_excluded(measured.size());
  const NameMatch match = match_names(excluded, measured);
  for (const int gene : match.indices) {
    if (gene >= 0) is_excluded[gene] = true;
  }
  if (input.exclude.is_set()) {
    ReadLog log;
    if (!match.note.empty()) log.notes.push_back(match.note);
    (match.match_count == 0 ? log.warnings : log.notes)
        .push_back(fmt::format("{} of its {} names are measured genes, and are left out",
                               match.match_count, excluded.size()));
    diagnostics.log_input("exclude", input.exclude.path, log);
  }
  for (std::size_t gene = 0; gene < measured.size(); ++gene) {
    if (is_excluded[gene]) {
      dropped.push_back({"gene", measured[gene], "", "is excluded"});
    } else {
      data.genes.push_back(measured[gene]);
    }
  }
  if (data.genes.empty()) {
    throw InputError(
        fmt::format("{}: every gene is excluded or has no name", input.expression.path));
  }
  add_dropped_sorted(std::move(dropped), diagnostics);
  const NameIndex genes(data.genes);
  std::vector<int> gene_of_row;
  for (const std::string& name : rows) gene_of_row.push_back(genes.find(name));
  return gene_of_row;
}

/// Detects the data type, and sets the samples and the expression of `data`.
Transform normalise_values(Dataset& data, Expression& expression,
                           const std::vector<int>& gene_of_row, const InputOptions& input,
                           Diagnostics& diagnostics, const RunContext& run) {
  ExpressionSummary summary = summarise_expression(expression, run);
  const DataInterpretation interpretation =
      detect_data_type(summary, expression.content_hint, expression.samples, input);
  data.data_type = interpretation.data_type;
  data.samples = std::move(expression.samples);
  data.sample_annotations = std::move(expression.sample_annotations);
  if (!interpretation.is_sparse) {
    normalise_samples(data, extract_dense(expression, run), summary.samples, gene_of_row,
                      interpretation, input, diagnostics, run);
    return interpretation.transform;
  }
  if (interpretation.has_shifted_zeros) {
    Matrix scaled = extract_dense(expression, run);
    scaled.colwise() -= scaled.rowwise().minCoeff().eval();
    expression.values = std::move(scaled);
  }
  if (!expression.cell_source) {
    convert_to_sparse(expression, run);
    // The rounding of the totals must not depend on the storage of the input.
    summary = summarise_expression(expression, run);
  }
  normalise_cells(data, expression.cell_source, summary.samples, gene_of_row, interpretation, input,
                  diagnostics, run);
  return interpretation.transform;
}

}  // namespace

std::vector<int> find_input_order(const Names& names, const Names& input_names) {
  const NameIndex input_index(input_names);
  std::vector<int> ranks;
  for (const std::string& name : names) ranks.push_back(input_index.find(name));
  std::vector<int> order = make_index_range(std::ssize(names));
  // As unsigned numbers, the ranks of absent names (-1) sort last.
  std::ranges::stable_sort(order, {},
                           [&](int index) { return static_cast<unsigned>(ranks[index]); });
  return order;
}

PreprocessedData preprocess(InputOptions input, const RunContext& run,
                            const Names& reference_genes) {
  PreprocessedData preprocessed;
  auto& [data, settings, diagnostics] = preprocessed;
  const std::string& path = input.expression.path;
  Expression expression = load_expression(input, diagnostics, run);
  const Aliases aliases(input.aliases, diagnostics);
  std::vector<PriorFile> priors = read_priors(input, expression, aliases, diagnostics, run);
  const Names tfs = apply_aliases(read_name_list("tfs", input.tfs, diagnostics), aliases);
  const Names exclude_list = read_name_list("exclude", input.exclude, diagnostics);
  const Names excluded = apply_aliases(exclude_list, aliases);
  if (input.exclude.is_set()) settings.side_inputs["exclude"].add("gene", exclude_list);
  if (input.aliases.is_set()) settings.side_inputs["aliases"] = aliases.to_table();

  Names reference = reference_genes;
  reference.insert(reference.end(), tfs.begin(), tfs.end());
  for (const PriorFile& prior : priors) {
    reference.insert(reference.end(), prior.network.targets.begin(), prior.network.targets.end());
    // Samples are often named after perturbed TFs, so sources are reference genes only if they
    // outnumber the targets, which suggests swapped columns.
    if (prior.network.sources.size() > prior.network.targets.size()) {
      reference.insert(reference.end(), prior.network.sources.begin(), prior.network.sources.end());
    }
  }
  settings.orientation = orient_expression(expression, input.expression_format.orientation,
                                           reference, aliases, path, diagnostics);

  wrap_sparse_values(expression);

  ReadLog log;
  log_renamed_count(aliases.rename_all(expression.genes), log);
  warn_of_date_conversion(expression.genes, log);
  Names samples = make_sample_names_unique(expression.samples, log);
  InputSummary& summary = diagnostics.log_input("expression", path, log);
  summary.gene_count = std::ssize(expression.genes);
  summary.sample_count = std::ssize(expression.samples);
  join_groups(input.groups, samples, expression.sample_annotations, diagnostics);
  if (!input.cells.pseudobulk.empty()) {
    if (input.groups.is_set()) {
      settings.side_inputs["pseudobulk"] =
          select_pseudobulk_labels(samples, expression.sample_annotations, input);
    }
    aggregate_pseudobulk(expression, input, diagnostics, run);
    samples = expression.samples;
  }

  data.min_targets = std::max(1, input.min_targets.value_or(1));
  const Names measured = sort_unique_names(expression.genes);
  const std::vector<int> gene_of_row =
      select_genes(data, expression.genes, measured, excluded, input, diagnostics);
  const TextColumn batches =
      read_batch_labels(input, samples, expression.sample_annotations, diagnostics);
  data.batches = batches.codes;
  if (is_batch_table(input, expression.sample_annotations)) {
    settings.side_inputs["batch"].add("sample", samples).add("batch", batches);
  }
  settings.transform = normalise_values(data, expression, gene_of_row, input, diagnostics, run);
  data.input_gene_order = find_input_order(data.genes, expression.genes);

  std::vector<int> tf_rows;
  if (input.tfs.is_set()) {
    tf_rows =
        find_listed_tf_rows(data, tfs, measured, input.tfs.path, !priors.empty(), diagnostics);
  }
  if (priors.empty()) {
    data.tf_rows = input.tfs.is_set() ? tf_rows : make_index_range(std::ssize(data.genes));
    data.tfs = select_elements(data.genes, data.tf_rows);
    data.input_tf_order = make_index_range(std::ssize(data.tfs));
    data.pattern = data.signs = SparseMatrix(std::ssize(data.genes), std::ssize(data.tfs));
  } else {
    join_priors(data, std::move(priors), measured, tf_rows, diagnostics);
  }
  data.tf_roles = read_tf_roles(input.tf_roles, data.tfs, aliases, diagnostics);
  return preprocessed;
}

}  // namespace regwire
