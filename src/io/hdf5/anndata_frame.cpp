#include "io/hdf5/anndata_frame.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "io/limits.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Returns the dataset with one element per row of `column`, in any encoding.
Hdf5Node open_row_dataset(Hdf5Node column) {
  if (column.has_member("codes")) return column.open_member("codes");
  if (column.has_member("values")) return column.open_member("values");
  return column;
}

/// A negative code is a missing value.
TextColumn decode_categorical(const ColumnValues& stored_codes, Hdf5Node categories) {
  const std::string name = categories.name();
  const auto* codes = std::get_if<std::vector<std::int64_t>>(&stored_codes);
  TextColumn column{open_row_dataset(std::move(categories)).read_strings(), {}};
  const Index level_count = std::ssize(column.levels);
  if (codes == nullptr ||
      std::ranges::any_of(*codes, [&](auto code) { return code >= level_count; })) {
    throw InputError(fmt::format("the codes of '{}' are corrupt", name));
  }
  if (std::ranges::any_of(*codes, [](auto code) { return code < 0; })) column.levels.emplace_back();
  for (const std::int64_t code : *codes) {
    column.codes.push_back(static_cast<int>(code < 0 ? level_count : code));
  }
  return column;
}

/// Nullable numbers become text, which keeps integers exact.
TextColumn decode_nullable(const Hdf5Node& group) {
  Names values = group.open_member("values").read_strings();
  const Hdf5Node mask_dataset = group.open_member("mask");
  if (mask_dataset.get_length() != std::ssize(values)) {
    throw InputError(fmt::format("the mask of '{}' is corrupt", group.name()));
  }
  std::vector<int> mask(values.size());
  mask_dataset.read_hyperslab({0}, {std::ssize(mask)}, H5T_NATIVE_INT, mask.data());
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (mask[row] != 0) values[row].clear();
  }
  return TextColumn::from_strings(values);
}

Column read_frame_column(const Hdf5Node& frame, const std::string& member) {
  const Hdf5Node node = frame.open_member(member);
  if (node.has_member("codes")) {
    return {member, decode_categorical(node.open_member("codes").read_column(),
                                       node.open_member("categories"))};
  }
  if (node.is_group()) return {member, decode_nullable(node)};
  // anndata 0.7 stores the categories in a separate group.
  if (frame.has_member("__categories") && frame.open_member("__categories").has_member(member)) {
    return {member,
            decode_categorical(node.read_column(), frame.open_member("__categories/" + member))};
  }
  return {member, node.read_column()};
}

/// Before anndata 0.7, a frame is one compound dataset, and its categories are in `uns`.
AnnDataFrame read_compound_frame(const Hdf5Node& root, const Hdf5Node& dataset) {
  const Names fields = dataset.list_fields();
  AnnDataFrame frame{.index = dataset.read_strings(fields.empty() ? "" : fields.front())};
  for (std::size_t index = 1; index < fields.size(); ++index) {
    if (!dataset.is_column(dataset.get_length(), fields[index])) continue;
    ColumnValues values = dataset.read_column(fields[index]);
    const std::string categories = fields[index] + "_categories";
    if (std::holds_alternative<std::vector<std::int64_t>>(values) && root.has_member("uns") &&
        root.open_member("uns").has_member(categories)) {
      values = decode_categorical(values, root.open_member("uns/" + categories));
    }
    frame.columns.add(fields[index], std::move(values));
  }
  return frame;
}

struct FrameMember {
  std::string member;  ///< In the HDF5 group.
  std::string name;    ///< Of the column.
};

/// Returns the index, followed by the columns.
std::vector<FrameMember> list_frame_members(const Hdf5Node& group) {
  // From anndata 0.14 on, the members may be numbered, with their names in `columns`.
  if (const auto index = group.read_integer_attribute("df:index"); !index.empty()) {
    std::vector<FrameMember> members;
    for (const std::string& name : group.open_member("columns").read_strings()) {
      members.push_back({fmt::format("column_{}", members.size()), name});
    }
    if (index.front() < 0 || index.front() >= std::ssize(members)) {
      throw InputError(fmt::format("the index of '{}' is corrupt", group.name()));
    }
    std::rotate(members.begin(), members.begin() + index.front(),
                members.begin() + index.front() + 1);
    return members;
  }
  const Names index_attribute = group.read_text_attribute("_index");
  const std::string index = index_attribute.empty() ? "_index" : index_attribute.front();
  std::vector<FrameMember> members{{index, index == "_index" ? "" : index}};
  Names names = group.read_text_attribute("column-order");
  if (names.empty()) names = group.list_members();
  for (const std::string& name : names) {
    if (name != index) members.push_back({name, name});
  }
  return members;
}

}  // namespace

AnnDataMapping list_anndata_mapping(const Hdf5Node& parent, const std::string& name) {
  if (!parent.has_member(name)) return {};
  const Hdf5Node group = parent.open_member(name);
  const bool is_numbered =
      group.read_text_attribute("encoding-version") == Names{"0.2.0"} && group.has_member("keys");
  AnnDataMapping mapping{.keys = is_numbered ? group.open_member("keys").read_strings()
                                             : group.list_members()};
  for (const std::string& key : mapping.keys) {
    mapping.paths.push_back(is_numbered ? fmt::format("{}/item_{}", name, mapping.paths.size())
                                        : fmt::format("{}/{}", name, key));
  }
  return mapping;
}

AnnDataFrame read_anndata_frame(const Hdf5Node& root, const std::string& path, Index max_row_count,
                                std::string_view noun) {
  const Hdf5Node node = root.open_member(path);
  if (!node.is_group()) {
    check_name_count(node.get_length(), max_row_count, noun);
    return read_compound_frame(root, node);
  }
  const std::vector<FrameMember> members = list_frame_members(node);
  const FrameMember& index = members.front();
  const Index row_count = open_row_dataset(node.open_member(index.member)).get_length();
  check_name_count(row_count, max_row_count, noun);
  AnnDataFrame frame{read_frame_column(node, index.member).to_strings(), index.name};
  for (const auto& [member, name] : std::span(members).subspan(1)) {
    if (node.has_member(member) &&
        open_row_dataset(node.open_member(member)).is_column(row_count)) {
      frame.columns.add(name, read_frame_column(node, member).values);
    }
  }
  return frame;
}

}  // namespace regwire
