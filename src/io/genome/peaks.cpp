#include "io/genome/peaks.hpp"

#include <charconv>

#include <fmt/format.h>

#include "io/genome/line_reader.hpp"
#include "io/text/numbers.hpp"

namespace regwire {

std::optional<GenomicInterval> parse_region(std::string_view text) {
  GenomicInterval interval;
  for (int* coordinate : {&interval.end, &interval.start}) {
    const std::size_t separator = text.find_last_of(":-_");
    if (separator == std::string_view::npos) return {};
    const auto [end, error] =
        std::from_chars(text.data() + separator + 1, text.data() + text.size(), *coordinate);
    if (error != std::errc() || end != text.data() + text.size()) return {};
    text = text.substr(0, separator);
  }
  interval.chromosome = text;
  if (text.empty() || interval.end <= interval.start || interval.end > max_sequence_length)
    return {};
  return interval;
}

std::vector<Peak> read_peaks(const std::string& path, const RunContext& run) {
  LineReader reader(path);
  std::vector<Peak> peaks;
  for (bool is_first_row = true; const auto line = reader.read_line();) {
    run.throw_if_cancelled();
    const auto fields = split_tokens(*line, line->contains('\t') ? "\t\"" : " ,;\"");
    if (fields.empty() || line->starts_with('#') || fields[0].starts_with("track") ||
        fields[0].starts_with("browser"))
      continue;
    const bool may_be_header = std::exchange(is_first_row, false);
    const bool is_bed = fields.size() >= 3 && is_number(fields[1]) && is_number(fields[2]);
    if (const auto region = parse_region(fields[0]); region && !is_bed) {
      peaks.push_back({*region, {}});
    } else if (fields.size() >= 3 && is_number(fields[1])) {
      const GenomicInterval interval{std::string(fields[0]), reader.parse_coordinate(fields[1]),
                                     reader.parse_coordinate(fields[2])};
      if (interval.end < interval.start)
        reader.throw_error("the peak ends before its start; the file may be truncated");
      peaks.push_back(
          {interval, std::string(fields.size() > 3 && fields[3] != "." ? fields[3] : "")});
    } else if (!may_be_header && !line->contains("Gene Expression")) {
      reader.throw_error(
          "expected a chromosome, a start and an end, or a region such as chr1:100-200; the file "
          "may be truncated");
    }
    if (std::ssize(peaks) > max_peak_count)
      reader.throw_error(fmt::format("the file exceeds the limit of {} peaks", max_peak_count));
  }
  if (peaks.empty()) reader.throw_error("found no peak");
  return peaks;
}

}  // namespace regwire
