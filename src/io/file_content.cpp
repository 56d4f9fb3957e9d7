#include "io/file_content.hpp"

#include <libdeflate.h>
#include <sys/stat.h>
#include <unicode/ucnv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <span>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "core/simd.hpp"
#include "io/huge_pages.hpp"
#include "io/limits.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

using namespace std::string_view_literals;
constexpr std::string_view gzip_signature = "\x1F\x8B";
constexpr std::size_t min_buffer_capacity = 1 << 16;
/// The bytes that one task reads, checksums or validates.
constexpr Index task_byte_count = 8 << 20;

[[noreturn]] void throw_size_error(const std::string& path, std::int64_t limit = max_text_bytes) {
  throw InputError(
      fmt::format("{} exceeds the size limit of {} GiB for a text file", path, (limit + 1) >> 30));
}

/// A file or standard input that is open for reading. It is never memory-mapped, since truncating a
/// mapped file raises SIGBUS.
class InputFile {
 public:
  explicit InputFile(std::string path)
      : path_(std::move(path)), file_(path_ == "-" ? stdin : std::fopen(path_.c_str(), "rb")) {
    struct stat status{};
    check_success(file_ != nullptr && fstat(fileno(file_.get()), &status) == 0);
    if (file_.get() != stdin && S_ISREG(status.st_mode)) size_ = status.st_size;
  }

  /// The size when the file was opened; 0 for a stream.
  [[nodiscard]] Index size() const { return size_; }

  /// Fills `buffer` from byte `offset`. Thread-safe.
  void read_range(Index offset, std::span<char> buffer) const {
    while (!buffer.empty()) {
      const ssize_t count = pread(fileno(file_.get()), buffer.data(), buffer.size(), offset);
      if (count < 0 && errno == EINTR) continue;
      check_success(count >= 0);
      if (count == 0) {
        throw InputError(fmt::format(
            "{} was truncated while it was read; run again when no other program writes to it",
            path_));
      }
      offset += count;
      buffer = buffer.subspan(count);
    }
  }

  [[nodiscard]] ByteBuffer read_stream() const {
    ByteBuffer buffer;
    std::size_t size = 0;
    for (std::size_t capacity = min_buffer_capacity; size == buffer.size(); capacity *= 2) {
      if (size > max_text_bytes) throw_size_error(path_);
      buffer.resize(capacity);
      size += std::fread(buffer.data() + size, 1, capacity - size, file_.get());
      check_success(std::ferror(file_.get()) == 0);
    }
    buffer.resize(size);
    return buffer;
  }

 private:
  struct Closer {
    void operator()(std::FILE* file) const {
      if (file != stdin) std::fclose(file);
    }
  };

  void check_success(bool has_succeeded) const {
    if (has_succeeded) return;
    throw InputError(
        fmt::format("cannot read {}: {}", path_, std::generic_category().message(errno)));
  }

  std::string path_;
  std::unique_ptr<std::FILE, Closer> file_;
  Index size_ = 0;
};

ByteBuffer read_raw_content(const std::string& path, const RunContext& run) {
  const InputFile file(path);
  if (file.size() == 0) return file.read_stream();
  if (file.size() > max_text_bytes) throw_size_error(path);
  ByteBuffer buffer;
  buffer.resize(file.size());
  run.parallel_blocks(file.size(), task_byte_count, [&](Index offset, Index size) {
    file.read_range(offset, std::span(buffer.data() + offset, size));
  });
  return buffer;
}

/// Returns the gzip ISIZE field, clamped to 1-16 times the compressed size, plus 64 KiB.
std::size_t estimate_decompressed_size(std::string_view compressed) {
  constexpr std::size_t max_ratio = 16;
  constexpr std::size_t isize_byte_count = 4;
  std::size_t isize = 0;
  for (std::size_t index = 1; index <= std::min(isize_byte_count, compressed.size()); ++index) {
    isize = isize << 8 | static_cast<unsigned char>(compressed[compressed.size() - index]);
  }
  return std::clamp(isize, compressed.size(), max_ratio * compressed.size()) + min_buffer_capacity;
}

ByteBuffer decompress_gzip(std::string_view compressed, const std::string& path) {
  // A table of nearly all zeros compresses less than this; only a repeated pattern exceeds it.
  constexpr std::size_t max_ratio = 400;
  constexpr std::size_t max_unchecked_size = 64 << 20;
  const std::size_t ratio_limit = std::max(max_unchecked_size, max_ratio * compressed.size());
  const std::size_t max_size = std::min<std::size_t>(ratio_limit, max_text_bytes);

  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
      decompressor(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  ByteBuffer buffer;
  buffer.resize(std::min(max_size, estimate_decompressed_size(compressed)));
  std::size_t size = 0;
  // bgzip and `cat a.gz b.gz` write multiple members; tape archivers append zero padding.
  while (compressed.find_first_not_of('\0') != std::string_view::npos) {
    std::size_t input_size = 0;
    std::size_t output_size = 0;
    const libdeflate_result status = libdeflate_gzip_decompress_ex(
        decompressor.get(), compressed.data(), compressed.size(), buffer.data() + size,
        buffer.size() - size, &input_size, &output_size);
    if (status == LIBDEFLATE_SUCCESS) {
      compressed.remove_prefix(input_size);
      size += output_size;
    } else if (status != LIBDEFLATE_INSUFFICIENT_SPACE) {
      throw InputError(
          fmt::format("{} is a truncated or corrupt gzip file; copy or download it again", path));
    } else if (buffer.size() < max_size) {
      buffer.resize(std::min(max_size, 4 * buffer.size()));
    } else if (max_size == ratio_limit) {
      throw InputError(fmt::format(
          "{} exceeds the compression ratio limit of {}; if it is valid, decompress it first", path,
          max_ratio));
    } else {
      throw_size_error(path);
    }
  }
  buffer.resize(size);
  return buffer;
}

/// Extends `crc` by `size` bytes, of which `compute_block_crc(offset, size)` checksums one block.
template <typename BlockFunction>
std::uint32_t extend_crc(std::uint32_t crc, Index size, const RunContext& run,
                         const BlockFunction& compute_block_crc) {
  std::vector<std::pair<std::uint32_t, Index>> blocks(size / task_byte_count + 1);
  run.parallel_blocks(size, task_byte_count, [&](Index offset, Index block_size) {
    blocks[offset / task_byte_count] = {compute_block_crc(offset, block_size), block_size};
  });
  for (const auto& [block_crc, block_size] : blocks) {
    crc = crc32_combine(crc, block_crc, block_size);
  }
  return crc;
}

std::string format_crc(std::uint32_t crc) { return fmt::format("crc32:{:08x}", crc); }

void check_not_binary_format(std::string_view content, const std::string& path) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 10> formats{{
      {"PK\x03\x04", "an Excel workbook (.xlsx) or a zip archive; save the sheet as CSV UTF-8"},
      {"\xD0\xCF\x11\xE0", "an Excel workbook (.xls); save the sheet as CSV UTF-8"},
      {"\x89HDF", "an HDF5 file, which is supported only for expression, and not gzipped or piped"},
      {"X\n\0\0"sv, "an R object (.rds); write it with write.csv"},
      {"RDX3\n", "an R workspace; write the table with write.csv"},
      {"PAR1\x15", "a Parquet file; read it in Python, or save it as CSV"},
      {"BZh91AY", "compressed with bzip2; decompress it, or use gzip"},
      {"\xFD\x37zXZ", "compressed with xz; decompress it, or use gzip"},
      {"\x28\xB5\x2F\xFD", "compressed with zstd; decompress it, or use gzip"},
      {"<!DOCTYPE", "a web page, possibly from a failed download"},
  }};
  for (const auto& [signature, description] : formats) {
    if (content.starts_with(signature)) {
      throw InputError(fmt::format("{} is {}", path, description));
    }
  }
}

/// True if every byte is in [1, 127].
REGWIRE_VECTORISED bool is_ascii_text(std::string_view content) {
  unsigned char bits = 0;
  for (const char c : content) bits |= c | (c - 1);
  return bits < 0x80;
}

ByteBuffer to_utf8(std::string_view content, const std::string& path) {
  constexpr std::size_t max_size = std::numeric_limits<std::int32_t>::max();
  constexpr std::size_t max_expansion = 3;
  if (content.size() > max_size) throw_size_error(path, max_size);
  const auto size = static_cast<std::int32_t>(content.size());
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t bom_size = 0;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): `size` is passed too.
  const char* encoding = ucnv_detectUnicodeSignature(content.data(), size, &bom_size, &status);
  ByteBuffer text;
  text.resize(std::min(max_size, max_expansion * content.size()));
  const std::int32_t length = ucnv_convert("UTF-8", encoding != nullptr ? encoding : "UTF-8",
                                           text.data(), static_cast<std::int32_t>(text.size()),
                                           content.data() + bom_size, size - bom_size, &status);
  if (U_FAILURE(status) != 0) {
    throw InputError(fmt::format("cannot decode {}: {}", path, u_errorName(status)));
  }
  text.resize(length);
  return text;
}

}  // namespace

void ByteBuffer::resize(std::size_t size) {
  char* const old_data = data_.release();
  void* const new_data = std::realloc(old_data, std::max<std::size_t>(size, 1));
  data_.reset(new_data != nullptr ? static_cast<char*>(new_data) : old_data);
  if (new_data == nullptr) throw std::bad_alloc();
  size_ = size;
  request_huge_pages(data_.get(), size);
}

ByteBuffer read_file_content(const std::string& path, const RunContext& run) try {
  ByteBuffer content = read_raw_content(path, run);
  if (content.view().starts_with(gzip_signature)) return decompress_gzip(content.view(), path);
  return content;
} catch (const std::bad_alloc&) {
  throw InputError(fmt::format("out of memory while reading {}", path));
}

std::string read_file_signature(const std::filesystem::path& path) {
  constexpr std::size_t signature_size = 16;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rb"), &gzclose);
  std::string signature(signature_size, '\0');
  signature.resize(file ? std::max(0, gzread(file.get(), signature.data(), signature_size)) : 0);
  return signature;
}

std::string compute_checksum(std::string_view content, const RunContext& run) {
  return format_crc(extend_crc(0, std::ssize(content), run, [&](Index offset, Index size) {
    return libdeflate_crc32(0, content.data() + offset, size);
  }));
}

std::string compute_file_checksum(const std::vector<std::filesystem::path>& paths,
                                  const RunContext& run) {
  constexpr Index buffer_size = 1 << 17;  // Fits the L2 cache.
  std::uint32_t crc = 0;
  for (const std::filesystem::path& path : paths) {
    const InputFile file(path);
    crc = extend_crc(crc, file.size(), run, [&](Index offset, Index size) {
      std::vector<char> buffer(buffer_size);
      std::uint32_t block_crc = 0;
      for (const Index end = offset + size; offset < end; offset += buffer_size) {
        const auto bytes = std::span(buffer).first(std::min(buffer_size, end - offset));
        file.read_range(offset, bytes);
        block_crc = libdeflate_crc32(block_crc, bytes.data(), bytes.size());
      }
      return block_crc;
    });
  }
  return format_crc(crc);
}

ByteBuffer decode_text(ByteBuffer content, const std::string& path, const RunContext& run) {
  check_not_binary_format(content.view(), path);
  std::atomic<bool> is_ascii = true;
  run.parallel_blocks(std::ssize(content), task_byte_count, [&](Index offset, Index size) {
    if (!is_ascii_text(content.view().substr(offset, size))) is_ascii = false;
  });
  if (is_ascii) return content;
  content = to_utf8(content.view(), path);
  if (content.view().contains('\0')) {
    throw InputError(fmt::format(
        "{} contains zero bytes, so it is binary or corrupt; expected delimited text in UTF-8",
        path));
  }
  return content;
}

}  // namespace regwire
