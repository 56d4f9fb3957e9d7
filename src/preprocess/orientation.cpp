#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "io/name_matching.hpp"
#include "preprocess/steps.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Counts the reference genes that occur in a list, after aliases and normalisation.
class OverlapCounter {
 public:
  OverlapCounter(const Names& reference, const Aliases& aliases) : aliases_(aliases) {
    for (const std::string& name : reference) reference_.insert(normalise_name(name));
  }

  Index operator()(Names names) const {
    aliases_.rename_all(names);
    std::unordered_set<const std::string*> found;
    for (const std::string& name : names) {
      const auto entry = reference_.find(normalise_name(name));
      if (entry != reference_.end()) found.insert(&*entry);
    }
    return std::ssize(found);
  }

 private:
  std::unordered_set<std::string> reference_;
  const Aliases& aliases_;
};

bool are_unnamed(const Names& names) { return std::ranges::all_of(names, &std::string::empty); }

std::optional<bool> is_gene_index_name(const std::string& index_name) {
  const std::string name = normalise_name(index_name);
  for (const char* stem : {"gene", "symbol", "probe", "orf", "locus", "entrez", "ensembl"}) {
    if (name.starts_with(stem)) return true;
  }
  for (const char* stem : {"sample", "cell", "barcode", "condition", "time", "experiment"}) {
    if (name.starts_with(stem)) return false;
  }
  return std::nullopt;
}

struct OrientationChoice {
  bool genes_in_rows = true;
  std::string reason;
  bool is_guess = false;
};

OrientationChoice detect_orientation(const Expression& table, Index row_match_count,
                                     Index column_match_count, const std::string& path) {
  if (are_unnamed(table.samples)) return {true, "only they have names"};
  if (are_unnamed(table.genes)) return {false, "only they have names"};
  if (std::max(row_match_count, column_match_count) >
      2 * std::min(row_match_count, column_match_count)) {
    return {row_match_count > column_match_count,
            fmt::format("{} of them are named in the other inputs",
                        std::max(row_match_count, column_match_count))};
  }
  if (const std::optional<bool> is_gene_axis = is_gene_index_name(table.index_name)) {
    return {*is_gene_axis, fmt::format("the first column is called '{}'", table.index_name)};
  }
  if (row_match_count == 0) return {true, "that is the default", true};
  throw InputError(fmt::format(
      "{}: {} names of its rows and {} of its columns are genes of the other inputs, so either may "
      "be the genes; set `orientation` to genes-in-rows or genes-in-columns",
      path, row_match_count, column_match_count));
}

/// The list of names of one axis that matches the most reference genes.
struct BestNames {
  const AlternativeNames* alternative = nullptr;  ///< Null for the primary names.
  Index match_count = 0;
  Index primary_match_count = 0;
};

BestNames find_best_names(const Names& primary, const std::vector<AlternativeNames>& alternatives,
                          const OverlapCounter& count_overlap) {
  const Index primary_match_count = count_overlap(primary);
  BestNames best{nullptr, primary_match_count, primary_match_count};
  for (const AlternativeNames& alternative : alternatives) {
    const Index match_count = count_overlap(alternative.names);
    if (match_count > best.match_count) best = {&alternative, match_count, primary_match_count};
  }
  return best;
}

void transpose_expression(Expression& expression) {
  std::swap(expression.genes, expression.samples);
  expression.alternative_gene_names.clear();
  if (expression.cell_source)
    expression.values = read_all_cells(*std::exchange(expression.cell_source, {}));
  expression.sample_annotations = {};
  std::visit([]<typename Values>(Values& values) { values = Values(values.transpose()); },
             expression.values);
}

}  // namespace

Orientation orient_expression(Expression& expression, std::optional<Orientation> requested,
                              const Names& reference, const Aliases& aliases,
                              const std::string& path, Diagnostics& diagnostics) {
  const OverlapCounter count_overlap(reference, aliases);
  const BestNames rows =
      find_best_names(expression.genes, expression.alternative_gene_names, count_overlap);
  const BestNames columns =
      expression.orientation_known
          ? BestNames()
          : find_best_names(expression.samples, expression.alternative_sample_names, count_overlap);
  OrientationChoice choice{.reason = "the format says so"};
  if (requested && !expression.orientation_known) {
    choice = {requested == Orientation::genes_in_rows, "`orientation` is set"};
  } else if (!expression.orientation_known) {
    // Samples are often named after genes, as in "STAT1 (KO)", so their alternatives count only if
    // no row matches.
    const Index column_match_count =
        rows.match_count == 0 ? columns.match_count : columns.primary_match_count;
    choice = detect_orientation(expression, rows.match_count, column_match_count, path);
  } else if (requested == Orientation::genes_in_columns) {
    throw UsageError(fmt::format(
        "the format of {} defines the gene axis, so `orientation` must be unset", path));
  }

  ReadLog log;
  if (choice.is_guess && reference.empty() && expression.samples.size() > expression.genes.size()) {
    log.warnings.push_back(fmt::format(
        "its {} rows are taken as genes and its {} columns as samples; if that is wrong, set "
        "`orientation` to genes-in-columns",
        expression.genes.size(), expression.samples.size()));
  }
  if (!expression.orientation_known) {
    log.notes.push_back(fmt::format("genes are the {}, as {}",
                                    choice.genes_in_rows ? "rows" : "columns", choice.reason));
  }
  const BestNames& best = choice.genes_in_rows ? rows : columns;
  if (best.alternative != nullptr) {
    Names& genes = choice.genes_in_rows ? expression.genes : expression.samples;
    for (std::size_t index = 0; index < genes.size(); ++index) {
      const std::string& name = best.alternative->names.at(index);
      if (!name.empty() && name != "NA") genes[index] = name;
    }
    log.notes.push_back(
        fmt::format("genes are named by {}, where {} names match the other inputs instead of {}",
                    best.alternative->origin, best.match_count, best.primary_match_count));
  }
  if (!choice.genes_in_rows) transpose_expression(expression);
  expression.orientation_known = true;
  diagnostics.log_input("expression", path, log);
  return choice.genes_in_rows ? Orientation::genes_in_rows : Orientation::genes_in_columns;
}

}  // namespace regwire
