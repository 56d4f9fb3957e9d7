#include "report/page_data.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <nlohmann/json.hpp>

#include "report/palette.hpp"

namespace regwire::reporting {
namespace {

using Json = nlohmann::json;
static_assert(std::endian::native == std::endian::little, "browsers read little-endian arrays");

Index count_code_bytes(const TextColumn& text) {
  if (text.levels.size() <= 1U << 8U) return 1;
  return text.levels.size() <= 1U << 16U ? 2 : 4;
}

/// Appends numbers to one buffer of JavaScript typed arrays, which is smaller than decimal text and
/// faster to write and read. Each `encode_` function returns the descriptor of its arrays.
class ArrayEncoder {
 public:
  Json encode_table(const Table& table) {
    Json columns = Json::array();
    for (const Column& column : table.columns) {
      columns.emplace_back(std::visit([this](const auto& values) { return encode_column(values); },
                                      column.values))["name"] = column.name;
    }
    return columns;
  }

  /// Quantizes each row to 16 bits between its extremes, which is finer than any figure shows.
  Json encode_matrix(const LabelledMatrix& matrix) {
    constexpr int missing_code = std::numeric_limits<std::uint16_t>::max();
    constexpr double infinity = std::numeric_limits<double>::infinity();
    std::vector<double> offsets;
    std::vector<double> steps;
    std::vector<std::uint16_t> codes;
    codes.reserve(matrix.values.size());
    for (const auto& row : matrix.values.rowwise()) {
      const Eigen::ArrayXd values = row.cast<double>();
      const double min =
          offsets.emplace_back(values.isFinite().select(values, infinity).minCoeff());
      const double max = values.isFinite().select(values, -infinity).maxCoeff();
      const double step = steps.emplace_back(max > min ? (max - min) / (missing_code - 1) : 1);
      for (const double value : values) {
        codes.push_back(std::isfinite(value) ? std::lrint((value - min) / step) : missing_code);
      }
    }
    return {{"rows", matrix.rows},
            {"columns", matrix.columns},
            {"offsets", encode_column(offsets)},
            {"steps", encode_column(steps)},
            {"codes", encode_array<std::uint16_t>("Uint16", codes)}};
  }

  void append_base64(std::string& text) const {
    namespace iterators = boost::archive::iterators;
    using Base64 = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
    const std::size_t start = text.size();
    text.resize(start + buffer_.size() / 3 * 4);
    std::copy_n(Base64(buffer_.data()), text.size() - start, &text[start]);
  }

 private:
  Json encode_column(const std::vector<float>& values) {
    return encode_array<float>("Float32", values);
  }
  Json encode_column(const std::vector<double>& values) {
    return encode_array<double>("Float64", values);
  }
  Json encode_column(const std::vector<std::int64_t>& values) {
    return encode_array<std::int32_t>("Int32", values);
  }

  Json encode_column(const TextColumn& text) {
    Json descriptor;
    switch (count_code_bytes(text)) {
      case 1: descriptor = encode_array<std::uint8_t>("Uint8", text.codes); break;
      case 2: descriptor = encode_array<std::uint16_t>("Uint16", text.codes); break;
      default: descriptor = encode_array<std::int32_t>("Int32", text.codes);
    }
    descriptor["levels"] = text.levels;
    return descriptor;
  }

  template <typename Stored, typename Source>
  Json encode_array(const char* array_type, const std::vector<Source>& values) {
    // Aligns every array, and makes Base64 padding unnecessary.
    constexpr std::size_t block_size = 3 * sizeof(double);
    const std::size_t start = buffer_.size();
    const std::vector<Stored> stored(values.begin(), values.end());
    buffer_.append(reinterpret_cast<const char*>(stored.data()), stored.size() * sizeof(Stored));
    buffer_.resize((buffer_.size() + block_size - 1) / block_size * block_size);
    return {{"type", array_type}, {"start", start}, {"length", stored.size()}};
  }

  std::string buffer_;
};

}  // namespace

// nlohmann::json finds these by argument-dependent lookup.

static void to_json(Json& json, const ClusterMerge& merge) {
  constexpr double height_precision = 1e4;
  json = {merge.first, merge.second,
          std::round(merge.height * height_precision) / height_precision};
}

static void to_json(Json& json, const HeatmapLayout& layout) {
  json = {{"rows", layout.rows},
          {"row_merges", layout.row_merges},
          {"columns", layout.columns},
          {"color_limit", layout.color_limit}};
}

static void to_json(Json& json, const HeatmapView& view) {
  json = {{"ranking", view.ranking},
          {"grouping", view.grouping},
          {"tf_count", view.tf_count},
          {"criterion", view.criterion},
          {"sample_layout", view.sample_layout}};
  for (const auto& layout : view.group_layouts) {
    json["group_layouts"].push_back(layout ? Json(*layout) : Json());
  }
}

static void to_json(Json& json, const HeatmapData& heatmap) {
  json = {{"is_standardized", heatmap.is_standardized},
          {"value_label", heatmap.value_label},
          {"default_tf_count", heatmap.default_tf_count},
          {"views", heatmap.views}};
}

static void to_json(Json& json, const ReportMetric& metric) {
  json = {{"label", metric.label}, {"value", metric.value}, {"format", metric.format}};
}

static void to_json(Json& json, const Grouping& grouping) {
  json = {{"name", grouping.name},
          {"groups", grouping.groups},
          {"sample_groups", grouping.sample_groups}};
}

static void to_json(Json& json, const EvidenceColumn& column) {
  json = {{"name", column.name}, {"label", column.label}, {"description", column.description}};
}

static void to_json(Json& json, const ListedTable& table) {
  json = {{"name", table.name}, {"title", table.title}, {"note", table.note}};
}

static void to_json(Json& json, const EdgeCounts& counts) {
  json = {{"kept", counts.kept}, {"added", counts.added}, {"removed", counts.removed}};
}

static void to_json(Json& json, const Palette& palette) {
  json = {{"colors", palette.get_named_colors()},
          {"groups", palette.groups},
          {"diverging", palette.diverging},
          {"sequential", palette.sequential}};
}

void append_page_data(std::string& page, const ReportData& data) {
  Json content{{"tables", Json::object()},
               {"matrices", Json::object()},
               {"listed_tables", data.listed_tables},
               {"truncated_tables", data.truncated_tables},
               {"truncation_notes", data.truncation_notes},
               {"title", data.title},
               {"metrics", data.metrics},
               {"leads_with_metrics", data.leads_with_metrics},
               {"dropped_summary", data.dropped_summary},
               {"initial_tf", data.initial_tf},
               {"significance_level", data.significance_level},
               {"sample_noun", data.sample_noun},
               {"sample_count", data.sample_count},
               {"groupings", data.groupings},
               {"heatmap", data.heatmap},
               {"activity_note", data.activity_note},
               {"dot_plot_tfs", data.dot_plot_tfs},
               {"edge_counts", data.edge_counts ? Json(*data.edge_counts) : Json()},
               {"evidence_columns", data.evidence_columns},
               {"stability_histogram", data.stability_histogram},
               {"variance_note", data.variance_note},
               {"palette", Palette()}};
  ArrayEncoder encoder;
  for (const auto& [name, table] : data.tables)
    content["tables"][name] = encoder.encode_table(table);
  for (const auto& [name, matrix] : data.matrices) {
    content["matrices"][name] = encoder.encode_matrix(matrix);
  }

  page += boost::replace_all_copy(
      fmt::format("[{},{},", data.record.to_json(),
                  content.dump(-1, ' ', false, Json::error_handler_t::replace)),
      "<", "\\u003c");
  page += '"';
  encoder.append_base64(page);
  page += "\"]";
}

Index count_encoded_row_bytes(const Table& table) {
  Index byte_count = 0;
  for (const Column& column : table.columns) {
    if (const auto* text = std::get_if<TextColumn>(&column.values)) {
      byte_count += count_code_bytes(*text);
    } else {
      byte_count += std::holds_alternative<std::vector<double>>(column.values) ? 8 : 4;
    }
  }
  return byte_count * 4 / 3 + 1;
}

}  // namespace regwire::reporting
