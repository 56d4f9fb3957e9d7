#include "commands/netrex/grid.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "io/read_table.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

constexpr double max_point_count = 100'000;
/// Values are converted to single precision, and must stay finite.
constexpr double max_search_value = 1e30;

struct Axis {
  double NetrexGridPoint::* field;
  std::vector<double> values;
};

Axis parse_axis(const std::string& text, const NetrexRequest& request) {
  const bool has_prices = request.edge_price.has_value();
  std::istringstream stream(text);
  std::string name;
  std::getline(stream, name, '=');
  std::ranges::replace(name, '-', '_');
  Names fields;
  for (std::string field; std::getline(stream, field, ',');) fields.push_back(field);
  const auto values = parse_numbers({name, TextColumn::from_strings(fields)});
  const auto* parameter = std::ranges::find(grid_parameters, name, &GridParameter::name);
  if (parameter == grid_parameters.end() || !values || values->empty()) {
    throw UsageError(fmt::format(
        "invalid `search` axis '{}'; expected name=value,value with one of the names keep, total, "
        "edge_price, change_price, graph_weight, strength_ridge and activity_ridge",
        text));
  }
  const bool is_budget = name == "keep" || name == "total";
  if (has_prices ? is_budget : name.ends_with("price")) {
    throw UsageError(fmt::format("`search` over {} {} `edge_price`", name,
                                 has_prices ? "cannot be combined with" : "requires"));
  }
  if (name == "graph_weight" && request.model.graph_weight == 0) {
    throw UsageError("`search` over graph_weight requires a positive `graph_weight`");
  }
  double max_value = max_search_value;
  if (is_budget) max_value = name == "keep" ? 1 : max_total_ratio;
  for (const double value : *values) {
    if (value >= 0 && value <= max_value) continue;
    throw UsageError(
        fmt::format("in `search`, {} ({:g}) must be in [0, {:g}]", name, value, max_value));
  }
  return {parameter->field, *values};
}

std::vector<Axis> parse_axes(const NetrexRequest& request) {
  std::vector<Axis> axes;
  for (const std::string& text : request.tuning.search) {
    axes.push_back(parse_axis(text, request));
  }
  return axes;
}

std::vector<double> scale_values(double value, std::vector<double> factors) {
  for (double& factor : factors) factor *= value;
  return factors;
}

std::vector<Axis> make_default_axes(const NetrexRequest& request, const NetrexGridPoint& centre) {
  std::vector<Axis> axes{
      {&NetrexGridPoint::strength_ridge, scale_values(centre.strength_ridge, {0.25, 1, 8})}};
  if (request.edge_price) {
    axes.push_back(
        {&NetrexGridPoint::edge_price, scale_values(centre.edge_price, {0.25, 0.5, 1, 2, 4})});
    if (!request.change_price) {
      axes.push_back({&NetrexGridPoint::change_price,
                      scale_values(centre.edge_price, {0, 0.2, 0.45, 0.9, 1.8, 3.6})});
    }
    return axes;
  }
  if (request.keep.empty()) axes.push_back({&NetrexGridPoint::keep, {0.2, 0.4, 0.6, 0.8, 1}});
  if (request.total.empty()) axes.push_back({&NetrexGridPoint::total, {0.6, 1, 1.8, 3}});
  return axes;
}

/// Removes duplicates, and points with `keep` > `total` or `change_price` > `edge_price`.
NetrexGrid remove_invalid_points(NetrexGrid grid) {
  std::set<std::vector<double>> seen;
  std::erase_if(grid, [&](NetrexGridPoint point) {
    std::vector<double> values;
    for (const GridParameter& parameter : grid_parameters) {
      const double value = point.*parameter.field;
      if (!std::isnan(value)) values.push_back(static_cast<float>(value));
    }
    return point.keep > point.total || point.change_price > point.edge_price ||
           !seen.insert(values).second;
  });
  return grid;
}

}  // namespace

NetrexGrid make_untuned_grid(const NetrexSettings& settings) {
  NetrexGridPoint point{.graph_weight = settings.model.graph_weight,
                        .strength_ridge = settings.model.strength_ridge,
                        .activity_ridge = settings.model.activity_ridge};
  if (settings.prices) {
    point.edge_price = settings.prices->edge;
    point.change_price = settings.prices->change;
    return {point};
  }
  NetrexGrid grid;
  for (const double total : settings.total) {
    for (const double keep : settings.keep) {
      point.total = total;
      point.keep = keep;
      grid.push_back(point);
    }
  }
  return grid;
}

void validate_search(const NetrexRequest& request) {
  double point_count = 1;
  for (const Axis& axis : parse_axes(request))
    point_count *= static_cast<double>(axis.values.size());
  if (point_count <= max_point_count) return;
  throw UsageError(fmt::format("`search` has {:.0f} points; the maximum is {:.0f}", point_count,
                               max_point_count));
}

NetrexGrid make_coarse_grid(const NetrexRequest& request, const NetrexGrid& untuned) {
  NetrexGrid grid = untuned;
  for (const Axis& axis : request.tuning.search.empty()
                              ? make_default_axes(request, untuned.front())
                              : parse_axes(request)) {
    for (NetrexGridPoint point : std::exchange(grid, {})) {
      for (const double value : axis.values) {
        point.*axis.field = value;
        grid.push_back(point);
      }
    }
  }
  grid = remove_invalid_points(std::move(grid));
  if (grid.empty()) {
    throw UsageError(
        "`search` has no valid point: `keep` must not exceed `total`, and `change_price` must not "
        "exceed `edge_price`");
  }
  return grid;
}

NetrexGrid make_fine_grid(const NetrexGrid& centres) {
  NetrexGrid grid;
  for (const NetrexGridPoint& centre : centres) {
    for (const double scale : {1.0, 0.9, 1.1}) {
      for (const double step : {0.0, -0.05, 0.05, -0.1, 0.1}) {
        NetrexGridPoint& point = grid.emplace_back(centre);
        if (std::isnan(centre.edge_price)) {
          point.total *= scale;
          point.keep = std::clamp(centre.keep + step, 0.0, std::min(1.0, point.total));
        } else {
          point.edge_price *= scale;
          point.change_price = std::min(centre.change_price * scale * (1 + step), point.edge_price);
        }
      }
    }
  }
  return remove_invalid_points(std::move(grid));
}

NetrexSetting to_setting(const NetrexGridPoint& point, const NetrexSettings& base,
                         Index prior_edge_count) {
  NetrexSetting setting{.options = base.model};
  if (base.prices) {
    setting.sparsity = EdgePrices{point.edge_price, point.change_price, base.prices->penalty};
  } else {
    setting.sparsity = EdgeBudgets::from_shares(prior_edge_count, point.keep, point.total);
  }
  setting.options.graph_weight = point.graph_weight;
  setting.options.strength_ridge = point.strength_ridge;
  setting.options.activity_ridge = point.activity_ridge;
  return setting;
}

}  // namespace regwire
