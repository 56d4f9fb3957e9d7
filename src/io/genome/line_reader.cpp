#include "io/genome/line_reader.hpp"

#include <cerrno>
#include <system_error>

#include <fmt/format.h>
#include <zlib.h>

#include "io/messages.hpp"
#include "io/text/numbers.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {

LineReader::LineReader(std::string path)
    : path_(std::move(path)), file_(gzopen(path_.c_str(), "rb"), gzclose) {
  if (!file_)
    throw InputError(
        fmt::format("cannot read {}: {}", path_, std::generic_category().message(errno)));
}

bool LineReader::fill_buffer() {
  constexpr unsigned bytes_per_read = 1 << 18;
  buffer_.erase(0, std::exchange(offset_, 0));
  const std::size_t size = buffer_.size();
  if (std::cmp_greater(size, max_sequence_length))
    throw_error("the line exceeds the limit of 2 GB");
  buffer_.resize(size + bytes_per_read);
  const int count = gzread(file_.get(), buffer_.data() + size, bytes_per_read);
  int status = Z_OK;
  const char* reason = gzerror(file_.get(), &status);
  if (status != Z_OK)
    throw InputError(fmt::format("{} is unreadable, truncated or corrupt ({})", path_, reason));
  buffer_.resize(size + count);
  if (buffer_.find('\0', size) != std::string::npos) {
    throw InputError(fmt::format("{} is binary or UTF-16; expected plain or gzipped text", path_));
  }
  return count > 0;
}

std::optional<std::string_view> LineReader::read_line() {
  std::size_t end = buffer_.find('\n', offset_);
  while (end == std::string::npos) {
    const std::size_t searched_size = buffer_.size() - offset_;
    if (!fill_buffer()) {
      if (buffer_.empty()) return {};
      buffer_ += '\n';
    }
    end = buffer_.find('\n', searched_size);
  }
  std::string_view line(buffer_.data() + offset_, end - offset_);
  offset_ = end + 1;
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (++line_number_ == 1 && line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  return line;
}

void LineReader::throw_error(std::string_view message) const {
  throw InputError(fmt::format("{}, line {}: {}", path_, line_number_, message));
}

int LineReader::parse_coordinate(std::string_view field) const {
  // R writes round coordinates such as 100000 as 1e+05.
  const std::optional<double> value = parse_number<double>(field, DecimalMark::point);
  const bool is_in_range = value >= 0 && value <= max_sequence_length;
  if (!is_in_range || *value != static_cast<int>(*value)) {
    throw_error(fmt::format("{} is not a coordinate between 0 and {}", quote_for_message(field),
                            max_sequence_length));
  }
  return static_cast<int>(*value);
}

std::vector<std::string_view> split_tokens(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> tokens;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = separators.size() == 1 ? text.find(separators[0], start)
                                                   : text.find_first_of(separators, start);
    tokens.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return tokens;
}

}  // namespace regwire
