#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "preprocess/steps.hpp"
#include "preprocess/storage.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// The cells of each combination of labels.
using CellGroups = std::map<Names, std::vector<int>>;

CellGroups group_cells(const Expression& expression, const Names& by, Diagnostics& diagnostics) {
  if (expression.sample_annotations.columns.empty()) {
    throw UsageError("`pseudobulk` requires cell metadata; set `groups` to a table of them");
  }
  std::vector<const Column*> columns;
  for (const std::string& name : by) columns.push_back(&expression.sample_annotations.at(name));
  CellGroups groups;
  std::vector<DroppedItem> dropped;
  Names labels(by.size());
  for (int cell = 0; cell < std::ssize(expression.samples); ++cell) {
    const Column* unlabelled_column = nullptr;
    for (std::size_t index = 0; index < columns.size(); ++index) {
      labels[index] = columns[index]->text(cell);
      if (labels[index].empty() || labels[index] == "NA") unlabelled_column = columns[index];
    }
    if (unlabelled_column) {
      dropped.push_back(
          {"sample", expression.samples[cell], "", "has no " + unlabelled_column->name});
    } else {
      groups[labels].push_back(cell);
    }
  }
  diagnostics.add_dropped(dropped);
  return groups;
}

/// Labels joined by "_", with a number where that is ambiguous.
std::string make_unique_name(const Names& labels, std::set<std::string>& used_names) {
  const std::string joined = fmt::to_string(fmt::join(labels, "_"));
  std::string name = joined;
  for (int number = 2; !used_names.insert(name).second; ++number) {
    name = fmt::format("{}_{}", joined, number);
  }
  return name;
}

Matrix sum_cells(const Expression& expression, const std::vector<std::vector<int>>& members,
                 const RunContext& run) {
  Matrix sums(std::ssize(expression.genes), std::ssize(members));
  if (!expression.cell_source) {
    const auto& dense = std::get<Matrix>(expression.values);
    run.parallel_for(sums.rows(), [&](Index gene) {
      for (Index group = 0; group < sums.cols(); ++group) {
        double sum = 0;
        for (const int cell : members[group]) sum += dense(gene, cell);
        sums(gene, group) = static_cast<float>(sum);
      }
    });
    return sums;
  }
  constexpr Index cells_per_block = 1024;
  const CellSource& source = *expression.cell_source;
  std::vector<int> group_of_cell(source.cell_count(), -1);
  for (int group = 0; group < std::ssize(members); ++group) {
    for (const int cell : members[group]) group_of_cell[cell] = group;
  }
  MatrixD group_sums = MatrixD::Zero(sums.cols(), sums.rows());
  for (Index first = 0; first < source.cell_count(); first += cells_per_block) {
    run.throw_if_cancelled();
    const SparseBlock block =
        source.read_block(first, std::min(cells_per_block, source.cell_count() - first));
    for (Index cell = 0; cell + 1 < std::ssize(block.starts); ++cell) {
      const int group = group_of_cell[first + cell];
      for (int entry = block.starts[cell]; group >= 0 && entry < block.starts[cell + 1]; ++entry) {
        group_sums(group, block.rows[entry]) += block.values[entry];
      }
    }
  }
  return group_sums.transpose().cast<float>();
}

Table select_constant_annotations(const Table& annotations,
                                  const std::vector<std::vector<int>>& members) {
  std::vector<int> first_cells;
  std::vector<std::int64_t> sizes;
  for (const auto& cells : members) {
    first_cells.push_back(cells.front());
    sizes.push_back(std::ssize(cells));
  }
  Table shared = annotations.select_rows(first_cells);
  const auto is_constant = [&](const Column& column) {
    return std::ranges::all_of(members, [&](const std::vector<int>& cells) {
      const std::string label = column.text(cells.front());
      return std::ranges::all_of(cells, [&](int cell) { return column.text(cell) == label; });
    });
  };
  std::erase_if(shared.columns,
                [&](const Column& column) { return !is_constant(annotations.at(column.name)); });
  if (!shared.find("cells")) shared.add("cells", std::move(sizes));
  return shared;
}

bool is_summable(const Expression& expression, InputOptions input, const RunContext& run) {
  // The options describe the sums, not the cells.
  input.data_type = DataType::single_cell;
  input.transform.reset();
  return detect_data_type(summarise_expression(expression, run), expression.content_hint,
                          expression.samples, input)
             .transform != Transform::none;
}

}  // namespace

void aggregate_pseudobulk(Expression& expression, const InputOptions& input,
                          Diagnostics& diagnostics, const RunContext& run) {
  const CellOptions& options = input.cells;
  if (!is_summable(expression, input, run)) {
    throw InputError(
        "`pseudobulk` sums counts, but these values are logged or scaled; select the counts with "
        "`layer` or `use_raw`");
  }
  Names samples;
  std::vector<std::vector<int>> members;
  std::set<std::string> used_names;
  std::vector<DroppedItem> dropped;
  Index summed_count = 0;
  for (auto& [labels, cells] : group_cells(expression, options.pseudobulk, diagnostics)) {
    std::string name = make_unique_name(labels, used_names);
    if (std::ssize(cells) < options.min_cells) {
      dropped.push_back({"sample", std::move(name), "",
                         fmt::format("has {} cells, fewer than min_cells", cells.size())});
      continue;
    }
    summed_count += std::ssize(cells);
    samples.push_back(std::move(name));
    members.push_back(std::move(cells));
  }
  if (samples.empty()) {
    throw InputError(
        fmt::format("no group by {} has {} cells; choose coarser columns, or lower `min_cells`",
                    fmt::join(options.pseudobulk, " and "), options.min_cells));
  }
  diagnostics.add_dropped(dropped);
  diagnostics.notes.push_back(fmt::format("{} of {} cells are summed into {} samples by {}",
                                          summed_count, expression.samples.size(), samples.size(),
                                          fmt::join(options.pseudobulk, " and ")));
  expression.values = sum_cells(expression, members, run);
  expression.cell_source.reset();
  expression.sample_annotations =
      select_constant_annotations(expression.sample_annotations, members);
  expression.samples = std::move(samples);
  expression.content_hint = ContentHint::abundances;
}

}  // namespace regwire
