#include <algorithm>
#include <filesystem>

#include <boost/algorithm/string/replace.hpp>

#include "report/report_data.hpp"

namespace regwire::reporting {
namespace {

bool is_nondeterministic_key(std::string_view key) {
  return key == "seconds" || key == "peak_memory_mb" || key == "settings/threads" ||
         key == "resumed_parts" || key.starts_with("contents/") || key == "format_version";
}

/// Calls `visit` on each string in `value`.
template <typename Value, typename Visitor>
void visit_strings(Value& value, const Visitor& visit) {
  if (auto* text = std::get_if<std::string>(&value)) visit(*text);
  if (auto* texts = std::get_if<Names>(&value)) std::ranges::for_each(*texts, visit);
}

/// Sorted by descending length, since one path may be a prefix of another.
Names collect_input_paths(const Record& record) {
  Names paths;
  for (const auto& [key, value] : record.entries()) {
    const bool is_input =
        (key.starts_with("inputs/") && key.ends_with("/path")) || key == "settings/run";
    const bool is_setting = key.starts_with("settings/");
    visit_strings(value, [&](const std::string& text) {
      if (is_input || (is_setting && text.starts_with('/'))) paths.push_back(text);
    });
  }
  std::ranges::sort(paths, std::greater{}, &std::string::size);
  return paths;
}

std::string get_base_name(const std::filesystem::path& path) {
  return (path.has_filename() ? path : path.parent_path()).filename().string();
}

}  // namespace

Record make_shareable_record(const Result& result) {
  const Record full_record = result.make_full_record();
  const Names paths = collect_input_paths(full_record);
  Record shareable_record;
  for (auto [key, value] : full_record.entries()) {
    if (is_nondeterministic_key(key)) continue;
    visit_strings(value, [&](std::string& text) {
      for (const std::string& path : paths) boost::replace_all(text, path, get_base_name(path));
    });
    shareable_record.set(key, std::move(value));
  }
  return shareable_record;
}

}  // namespace regwire::reporting
