#pragma once

#include <hdf5.h>

#include <cstdint>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "regwire/io/table.hpp"

namespace regwire {

/// Owns an HDF5 identifier of any type.
class Hdf5Id {
 public:
  explicit Hdf5Id(hid_t id) : id_(id) {}
  Hdf5Id(Hdf5Id&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Hdf5Id& operator=(Hdf5Id&&) = delete;
  ~Hdf5Id();

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// Exclusive use of the HDF5 library, which is not thread-safe. It also disables the library's
/// printing of errors, and afterwards restores the handler, which h5py may have set.
class Hdf5Lock {
 public:
  Hdf5Lock();
  ~Hdf5Lock();
  Hdf5Lock(const Hdf5Lock&) = delete;
  Hdf5Lock& operator=(const Hdf5Lock&) = delete;

 private:
  std::scoped_lock<std::recursive_mutex> lock_;
  H5E_auto2_t error_handler_ = nullptr;
  void* error_handler_data_ = nullptr;
};

/// Returns the innermost message of the library's most recent error.
[[nodiscard]] std::string get_hdf5_error();

/// A group or a dataset. It keeps its file open. Callers must hold the `Hdf5Lock`, except to move
/// or destroy it. Every failure throws an InputError that names the node, but not the file.
class Hdf5Node {
 public:
  /// @param name the path within the file; empty for the root
  Hdf5Node(hid_t id, std::string name, std::uintmax_t file_size);

  [[nodiscard]] hid_t id() const { return id_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_group() const;

  [[nodiscard]] bool has_member(const std::string& member) const;
  /// Rejects data that are stored in other files, or whose declared size the file cannot contain.
  [[nodiscard]] Hdf5Node open_member(const std::string& member) const;
  [[nodiscard]] Names list_members() const;

  /// These return an empty list if there is no such attribute of that type.
  [[nodiscard]] Names read_text_attribute(const char* attribute) const;
  [[nodiscard]] std::vector<std::int64_t> read_integer_attribute(const char* attribute) const;

  /// @throws InputError unless the node is a dataset with `rank` axes
  [[nodiscard]] std::vector<Index> get_shape(int rank) const;
  [[nodiscard]] Index get_length() const { return get_shape(1).front(); }
  /// Returns 1 if the dataset is not compressed.
  [[nodiscard]] Index get_chunk_length(int axis) const;
  /// Returns the field names of a compound dataset.
  [[nodiscard]] Names list_fields() const;
  /// True if the dataset, or its compound `field`, has `length` strings, numbers or booleans.
  [[nodiscard]] bool is_column(Index length, const std::string& field = {}) const;

  /// Booleans become the strings "True" and "False".
  [[nodiscard]] ColumnValues read_column(const std::string& field = {}) const;
  /// `read_column`, formatted as text.
  [[nodiscard]] Names read_strings(const std::string& field = {}) const;

  /// Reads the hyperslab of `shape` at `offset` into `output`, converted to `memory_type`.
  void read_hyperslab(const std::vector<Index>& offset, const std::vector<Index>& shape,
                      hid_t memory_type, void* output) const;

  /// Returns `status`, the result of a library call on this node.
  /// @throws InputError if it is negative
  hid_t check_status(hid_t status) const;

 private:
  [[nodiscard]] Hdf5Id get_type(const std::string& field) const;
  void check_storage() const;

  Hdf5Id id_;
  std::string name_;
  std::uintmax_t file_size_;
};

/// True if `path` is a regular file with the HDF5 signature, possibly after a user block.
[[nodiscard]] bool is_hdf5_file(const std::string& path);

/// Returns the root group of the file at `path`, which is opened for reading.
[[nodiscard]] Hdf5Node open_hdf5_file(const std::string& path);

}  // namespace regwire
