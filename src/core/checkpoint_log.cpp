#include "core/checkpoint_log.hpp"

#include <fstream>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "core/hasher.hpp"

namespace regwire {
namespace {

namespace fs = std::filesystem;
constexpr std::string_view log_prefix = ".regwire-parts-";

/// Precedes the bytes of each task result.
struct EntryHeader {
  std::uint64_t id = 0;
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;
};

std::uint64_t hash_task_key(std::string_view batch_key, Index task) {
  return Hasher().add_bytes(batch_key).add_number(task).value();
}

std::uint64_t compute_entry_checksum(std::uint64_t id, std::string_view bytes) {
  return Hasher().add_number(id).add_bytes(bytes).value();
}

bool read_header(std::ifstream& file, std::uint64_t offset, EntryHeader& header) {
  file.seekg(static_cast<std::streamoff>(offset));
  return file.read(reinterpret_cast<char*>(&header), sizeof(header)).good();
}

std::vector<fs::path> list_log_files(const fs::path& directory) {
  std::vector<fs::path> logs;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(directory, ignored)) {
    if (entry.path().filename().string().starts_with(log_prefix)) logs.push_back(entry.path());
  }
  return logs;
}

}  // namespace

CheckpointLog::CheckpointLog(fs::path directory, IdentityFunction compute_identity,
                             std::chrono::milliseconds checkpoint_delay)
    : directory_(std::move(directory)),
      compute_identity_(std::move(compute_identity)),
      due_time_(std::chrono::steady_clock::now() + checkpoint_delay),
      has_previous_logs_(!list_log_files(directory_).empty()) {}

void CheckpointLog::open_file() {
  if (!compute_identity_) return;
  const auto identity = std::exchange(compute_identity_, {})();
  if (!identity) return;
  file_ = directory_ / fmt::format("{}{:016x}", log_prefix, *identity);

  std::error_code error;
  const std::uint64_t file_size = fs::file_size(file_, error);
  if (error) return;
  std::ifstream file(file_, std::ios::binary);
  std::uint64_t offset = 0;
  EntryHeader header;
  while (read_header(file, offset, header) && header.size <= file_size - offset - sizeof(header)) {
    offsets_[header.id] = offset;
    offset += sizeof(header) + header.size;
  }
  if (file.is_open() && offset < file_size) fs::resize_file(file_, offset, error);
}

std::optional<std::string> CheckpointLog::find(std::string_view batch_key, Index task) {
  if (!has_previous_logs_) return {};
  open_file();
  const std::uint64_t id = hash_task_key(batch_key, task);
  const auto found = offsets_.find(id);
  if (found == offsets_.end()) return {};
  std::ifstream file(file_, std::ios::binary);
  EntryHeader header;
  if (!read_header(file, found->second, header) || header.id != id) return {};
  std::string bytes(header.size, '\0');
  file.read(bytes.data(), std::ssize(bytes));
  if (!file || header.checksum != compute_entry_checksum(id, bytes)) return {};
  ++resumed_count_;
  return bytes;
}

void CheckpointLog::append(std::string_view batch_key, Index task, std::string_view bytes) {
  open_file();
  if (file_.empty() || !is_writable_) return;
  const std::uint64_t id = hash_task_key(batch_key, task);
  const EntryHeader header{id, bytes.size(), compute_entry_checksum(id, bytes)};
  std::ofstream file(file_, std::ios::binary | std::ios::app);
  file.write(reinterpret_cast<const char*>(&header), sizeof(header));
  is_writable_ = (file << bytes).flush().good();
  has_appended_ = has_appended_ || is_writable_;
}

void CheckpointLog::remove_files() {
  std::error_code ignored;
  for (const fs::path& log : list_log_files(directory_)) fs::remove(log, ignored);
}

}  // namespace regwire
