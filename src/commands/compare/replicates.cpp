#include "commands/compare/replicates.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include <fmt/format.h>

#include "commands/common/name_list.hpp"
#include "commands/common/sample_groups.hpp"
#include "core/hasher.hpp"
#include "core/indices.hpp"
#include "io/read_table.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// The codes of `column` in `samples`, or zeros if it is null.
std::vector<int> encode_optional_column(const Column* column, const std::vector<int>& samples) {
  return column != nullptr ? encode_levels(*column, samples).codes
                           : std::vector<int>(samples.size());
}

/// Removes the samples whose expression equals that of a previous one.
void drop_identical_samples(const Dataset& data, std::vector<int>& samples,
                            Diagnostics& diagnostics) {
  const std::vector<int> genes = make_index_range(std::ssize(data.genes));
  std::unordered_map<std::uint64_t, int> first_samples;
  Names pairs;
  std::erase_if(samples, [&](int sample) {
    const Matrix values = data.expression.get_block(genes, {sample});
    const auto [entry, is_new] =
        first_samples.try_emplace(Hasher().add_array(values.data(), genes.size()).value(), sample);
    if (is_new) return false;
    const std::string& original = data.samples[entry->second];
    diagnostics.dropped.push_back(
        {"sample", data.samples[sample], "", "is identical to " + original});
    pairs.push_back(fmt::format("{} = {}", data.samples[sample], original));
    return true;
  });
  if (pairs.empty()) return;
  diagnostics.warnings.push_back(
      fmt::format("{} samples have the same values as another, and are dropped as copies: {}.",
                  pairs.size(), format_name_list(pairs)));
}

/// Replaces each value by the mean of its quantile bin. Equal values stay in one bin.
void bin_values(std::vector<double>& values, Index bin_count) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<Index> bins;
  VectorD sums = VectorD::Zero(bin_count);
  VectorD sizes = VectorD::Zero(bin_count);
  for (const double value : values) {
    const Index rank = std::ranges::lower_bound(sorted, value) - sorted.begin();
    const Index bin = bins.emplace_back(rank * bin_count / std::ssize(sorted));
    sums[bin] += value;
    ++sizes[bin];
  }
  for (std::size_t index = 0; index < values.size(); ++index)
    values[index] = sums[bins[index]] / sizes[bins[index]];
}

/// Sets `distinct_values`, and returns each sample's index into them. Where each donor has many
/// values, as with pseudotime, they are binned, so that a donor's cells form few replicates.
std::vector<int> encode_trend_values(const ComparisonConfig& config,
                                     const std::vector<int>& samples,
                                     std::vector<double>& distinct_values) {
  constexpr std::size_t max_values_per_donor = 20;
  constexpr Index bin_count = 10;
  std::vector<double> values =
      parse_numbers({"", encode_levels(*config.variable, samples)}).value_or(std::vector<double>());
  if (config.donor != nullptr) {
    const TextColumn donors = encode_levels(*config.donor, samples);
    std::set<std::pair<int, double>> donor_values;
    for (std::size_t index = 0; index < values.size(); ++index)
      donor_values.emplace(donors.codes[index], values[index]);
    if (donor_values.size() > max_values_per_donor * donors.levels.size())
      bin_values(values, bin_count);
  }
  const std::set<double> distinct(values.begin(), values.end());
  distinct_values.assign(distinct.begin(), distinct.end());
  if (distinct.size() < 2) {
    throw InputError(fmt::format("`trend` ('{}') needs at least 2 distinct values, but has {}",
                                 config.variable->name, distinct.size()));
  }
  std::vector<int> codes;
  for (const double value : values) {
    codes.push_back(static_cast<int>(std::ranges::lower_bound(distinct_values, value) -
                                     distinct_values.begin()));
  }
  return codes;
}

/// Sets `replicates.groups` or `replicates.values`, and returns each sample's index into them.
std::vector<int> encode_variable(const ComparisonConfig& config, const std::vector<int>& samples,
                                 Replicates& replicates, Diagnostics& diagnostics) {
  if (config.kind == ComparisonKind::trend)
    return encode_trend_values(config, samples, replicates.values);
  TextColumn groups = encode_groups(*config.variable, samples, config.reference, diagnostics);
  replicates.groups = std::move(groups.levels);
  return std::move(groups.codes);
}

/// Removes the cells of each donor and group that has fewer than `config.min_cells`.
/// @return whether any cell was removed
bool drop_small_replicates(const Dataset& data, const ComparisonConfig& config,
                           const std::vector<int>& groups, std::vector<int>& samples,
                           Diagnostics& diagnostics) {
  if (config.kind == ComparisonKind::trend && config.donor == nullptr) return false;
  const std::vector<int> donors = encode_optional_column(config.donor, samples);
  std::map<std::pair<int, int>, int> sizes;
  for (std::size_t index = 0; index < samples.size(); ++index)
    ++sizes[{donors[index], groups[index]}];
  const std::string reason =
      fmt::format("its {}group has fewer than {} cells", config.donor != nullptr ? "donor's " : "",
                  config.min_cells);
  std::vector<int> retained;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    if (sizes[{donors[index], groups[index]}] >= config.min_cells) {
      retained.push_back(samples[index]);
    } else {
      diagnostics.dropped.push_back({"sample", data.samples[samples[index]], "", reason});
    }
  }
  if (retained.size() == samples.size()) return false;
  const std::string message =
      fmt::format("{} of {} cells are dropped, each because {} (`min_cells`)",
                  samples.size() - retained.size(), samples.size(), reason);
  if (retained.empty()) throw InputError(message);
  diagnostics.warnings.push_back(message + ".");
  samples = std::move(retained);
  return true;
}

/// Appends `row_count` rows of zeros to the covariates, and returns them.
auto append_covariate_rows(Replicates& replicates, Index row_count) {
  MatrixD& rows = replicates.design.covariates;
  rows.conservativeResizeLike(
      MatrixD::Zero(rows.rows() + row_count, std::ssize(replicates.members)));
  return rows.bottomRows(row_count);
}

/// Appends a covariate's rows: its numbers, or an indicator for each category except the first.
/// @param replicate_of_sample parallel to `samples`
void add_covariate(Replicates& replicates, const Column& column, const std::vector<int>& samples,
                   const std::vector<int>& replicate_of_sample, Diagnostics& diagnostics) {
  constexpr Index max_numbered_category_count = 20;
  constexpr Index max_category_count = 500;
  const Index replicate_count = std::ssize(replicates.members);
  const TextColumn categories = encode_levels(column, samples);
  const Index level_count = std::ssize(categories.levels);
  const auto numbers = parse_numbers({column.name, categories}).value_or(std::vector<double>());
  if (!std::ranges::all_of(numbers, [](double value) { return std::isfinite(value); })) {
    throw InputError(fmt::format("the covariate '{}' has a value that is not finite", column.name));
  }
  // A few integers are more often labels than quantities, and categories are valid for both.
  const bool has_integer_labels =
      level_count <= std::min(max_numbered_category_count, replicate_count / 3) &&
      std::ranges::all_of(numbers, [](double value) { return value == std::round(value); });
  const bool is_numeric = !numbers.empty() && !has_integer_labels;
  if (!is_numeric && level_count > std::min(max_category_count, replicate_count - 2)) {
    throw InputError(fmt::format(
        "the covariate '{}' is not numeric and has too many values ({}) for {} replicates: {}",
        column.name, level_count, replicate_count, format_name_list(categories.levels)));
  }
  diagnostics.notes.push_back(
      fmt::format("adjusted for {} as {}", column.name,
                  is_numeric ? "a number" : fmt::format("{} categories", level_count)));

  auto rows = append_covariate_rows(replicates, is_numeric ? 1 : level_count - 1);
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const int replicate = replicate_of_sample[index];
    const double weight = 1 / static_cast<double>(replicates.members[replicate].size());
    if (is_numeric) {
      rows(0, replicate) += weight * numbers[index];
    } else if (categories.codes[index] > 0) {
      rows(categories.codes[index] - 1, replicate) += weight;
    }
  }
}

/// Pairs the replicates by donor if at least half of the donors are in several groups.
void pair_donors(Replicates& replicates, const std::vector<int>& donors, Diagnostics& diagnostics) {
  std::map<int, int> group_counts;
  for (const int donor : donors) ++group_counts[donor];
  const Index shared_donor_count =
      std::ranges::count_if(group_counts, [](const auto& entry) { return entry.second > 1; });
  if (2 * shared_donor_count >= std::ssize(group_counts)) {
    replicates.design.blocks = donors;
    diagnostics.notes.emplace_back("the groups are compared within each donor");
  } else if (shared_donor_count > 0) {
    diagnostics.warnings.push_back(fmt::format(
        "{} donors are in several groups and count as independent in each, since most are in one.",
        shared_donor_count));
  }
}

/// Adds the batches to the design, so that the degrees of freedom of their means are counted.
/// Replicates that average several batches leave the design unchanged: there the means were
/// estimated from single cells or samples, which costs the replicates no degree of freedom.
void add_batches(Replicates& replicates, const std::vector<int>& sample_batches,
                 const std::string& variable) {
  GroupDesign& design = replicates.design;
  std::set<int> batches;
  std::set<std::pair<int, int>> batch_groups;
  std::vector<int> replicate_batches;
  bool has_mixed_replicates = false;
  for (std::size_t replicate = 0; replicate < replicates.members.size(); ++replicate) {
    const std::vector<int>& members = replicates.members[replicate];
    replicate_batches.push_back(sample_batches[members.front()]);
    for (const int sample : members) {
      batches.insert(sample_batches[sample]);
      batch_groups.emplace(sample_batches[sample], design.groups[replicate]);
      has_mixed_replicates |= sample_batches[sample] != replicate_batches.back();
    }
  }
  if (batch_groups.size() == batches.size()) {
    throw InputError(fmt::format(
        "`batch` is confounded with '{0}': each of the {1} batches has only one value of '{0}', so "
        "removing the batch means also removed the differences to be tested. Repeat the run "
        "without `batch`; its results then include the batch effects",
        variable, batches.size()));
  }
  if (has_mixed_replicates) return;
  if (std::ranges::max(design.blocks) == 0) {
    design.blocks = std::move(replicate_batches);
    return;
  }
  auto rows = append_covariate_rows(replicates, *batches.rbegin() + 1);
  for (Index replicate = 0; replicate < rows.cols(); ++replicate)
    rows(replicate_batches[replicate], replicate) = 1;
}

}  // namespace

Replicates find_replicates(const Dataset& data, const ComparisonConfig& config,
                           std::vector<int> samples, Diagnostics& diagnostics) {
  if (data.data_type != DataType::single_cell) drop_identical_samples(data, samples, diagnostics);
  Replicates replicates;
  std::vector<int> groups = encode_variable(config, samples, replicates, diagnostics);
  if (drop_small_replicates(data, config, groups, samples, diagnostics)) {
    groups = encode_variable(config, samples, replicates, diagnostics);
  }
  const std::vector<int> pairs = encode_optional_column(config.pair, samples);
  const std::vector<int> donors =
      config.donor != nullptr ? encode_levels(*config.donor, samples).codes : samples;

  std::map<std::tuple<int, int, int>, int> replicate_indices;
  std::vector<int> replicate_of_sample;
  std::vector<int> replicate_donors;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const auto [entry, is_new] = replicate_indices.try_emplace(
        {donors[index], groups[index], pairs[index]}, static_cast<int>(replicate_indices.size()));
    if (is_new) {
      replicates.members.emplace_back();
      replicates.design.groups.push_back(groups[index]);
      replicates.design.blocks.push_back(pairs[index]);
      replicate_donors.push_back(donors[index]);
    }
    replicates.members[entry->second].push_back(samples[index]);
    replicate_of_sample.push_back(entry->second);
  }
  if (config.donor != nullptr && config.pair == nullptr)
    pair_donors(replicates, replicate_donors, diagnostics);
  if (!data.batches.empty()) add_batches(replicates, data.batches, config.variable->name);
  for (const Column* covariate : config.covariates) {
    add_covariate(replicates, *covariate, samples, replicate_of_sample, diagnostics);
  }
  return replicates;
}

}  // namespace regwire
