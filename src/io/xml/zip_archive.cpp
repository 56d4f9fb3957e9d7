#include "io/xml/zip_archive.hpp"

#include <zip.h>

#include <memory>
#include <tuple>

#include <fmt/format.h>

#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

using ZipSource = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;

ZipSource create_buffer_source(const std::string& content) {
  ZipSource source(zip_source_buffer_create(content.data(), content.size(), 0, nullptr),
                   zip_source_free);
  if (!source) throw std::bad_alloc();
  return source;
}

void check_zip_status(bool has_succeeded, zip_error_t* error) {
  if (has_succeeded) return;
  throw OutputError(fmt::format("cannot create a ZIP archive: {}", zip_error_strerror(error)));
}

void add_zip_entry(zip_t* archive, const ZipEntry& entry) {
  constexpr zip_uint32_t compression_level = 3;
  constexpr zip_uint16_t dos_epoch_date = 0x21;  // 1980-01-01
  const ZipSource source = create_buffer_source(entry.content);
  const zip_int64_t index = zip_file_add(archive, entry.name.c_str(), source.get(), 0);
  check_zip_status(index >= 0, zip_get_error(archive));
  zip_source_keep(source.get());  // The archive has taken over one reference.
  check_zip_status(
      zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, compression_level) == 0 &&
          zip_file_set_dostime(archive, index, 0, dos_epoch_date, 0) == 0,
      zip_get_error(archive));
}

std::string read_zip_source(zip_source_t* source) {
  zip_stat_t status;
  check_zip_status(zip_source_stat(source, &status) == 0 && zip_source_open(source) == 0,
                   zip_source_error(source));
  std::string bytes(status.size, '\0');
  check_zip_status(zip_source_read(source, bytes.data(), bytes.size()) == std::ssize(bytes),
                   zip_source_error(source));
  return bytes;
}

}  // namespace

std::string create_zip_archive(const std::vector<ZipEntry>& entries) {
  const std::string no_content;
  const ZipSource output = create_buffer_source(no_content);
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open_from_source(output.get(), ZIP_TRUNCATE, nullptr), zip_discard);
  if (!archive) throw std::bad_alloc();
  zip_source_keep(output.get());  // The archive has taken over one reference.
  for (const ZipEntry& entry : entries) add_zip_entry(archive.get(), entry);
  if (zip_close(archive.get()) != 0) check_zip_status(false, zip_get_error(archive.get()));
  std::ignore = archive.release();  // `zip_close` has freed it.
  return read_zip_source(output.get());
}

}  // namespace regwire
