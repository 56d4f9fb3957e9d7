#include "io/hdf5/hdf5_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <functional>

#include <fmt/format.h>

#include "io/hdf5/lzf_filter.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

std::recursive_mutex library_mutex;

constexpr hssize_t max_attribute_length = 1 << 20;

/// Fills `output` with values of `memory_type`.
using ReadFunction = std::function<void(hid_t memory_type, void* output)>;

/// Returns `default_cause` with the library's error, unless that error indicates a newer format.
std::string explain_read_error(std::string_view default_cause) {
  const std::string error = get_hdf5_error();
  if (!error.contains("version")) return fmt::format("{} ({})", default_cause, error);
  return fmt::format(
      "the file uses a newer HDF5 format version than this build's library ({}.{}.{}) reads; write "
      "it again without libver=\"latest\", or pass the AnnData object in Python ({})",
      H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE, error);
}

hid_t open_file(const std::string& path) {
  // The cache fits a large compressed chunk, which would otherwise be decompressed for each read.
  constexpr std::size_t cache_byte_count = 64 << 20;
  constexpr std::size_t cache_slot_count = 10007;  // HDF5 recommends a prime.
  register_lzf_filter();
  const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_cache(access, 0, cache_slot_count, cache_byte_count, 1);
  hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
  if (file >= 0) return file;
  if (const std::string error = get_hdf5_error(); error.contains("lock file")) {
    if (error.contains(fmt::format("errno = {},", EWOULDBLOCK))) {
      throw InputError("another program has the file open for writing; close it there first");
    }
    // NFS and Lustre may have no locks.
    H5Pset_file_locking(access, false, true);
    file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
    if (file >= 0) return file;
  }
  throw InputError(
      explain_read_error("the HDF5 file is truncated or corrupt; copy or write it again"));
}

Names read_string_values(hid_t stored_type, Index count, const ReadFunction& read) {
  Names strings(count);
  const Hdf5Id memory_type(H5Tcopy(H5T_C_S1));
  H5Tset_cset(memory_type, H5Tget_cset(stored_type));
  if (H5Tis_variable_str(stored_type) > 0) {
    H5Tset_size(memory_type, H5T_VARIABLE);
    std::vector<char*> pointers(count);
    read(memory_type, static_cast<void*>(pointers.data()));
    for (Index index = 0; index < count; ++index) {
      if (pointers[index] != nullptr) strings[index] = pointers[index];
      H5free_memory(pointers[index]);
    }
    return strings;
  }
  const std::size_t width = H5Tget_size(stored_type) + 1;
  H5Tset_size(memory_type, width);
  std::string bytes(width * count, '\0');
  read(memory_type, bytes.data());
  for (Index index = 0; index < count; ++index) strings[index] = bytes.data() + index * width;
  return strings;
}

template <typename Number>
std::vector<Number> read_numeric_values(hid_t memory_type, Index count, const ReadFunction& read) {
  std::vector<Number> values(count);
  read(memory_type, values.data());
  return values;
}

/// Returns 0 for an attribute that is too long to be metadata.
hssize_t get_attribute_length(hid_t attribute) {
  const hssize_t length = H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute)));
  return length > 0 && length <= max_attribute_length ? length : 0;
}

[[noreturn]] void throw_external_data_error(const std::string& name) {
  throw InputError(fmt::format("'{}' is stored in another file; write all data to one file", name));
}

}  // namespace

Hdf5Id::~Hdf5Id() {
  if (id_ < 0) return;
  const Hdf5Lock lock;
  H5Idec_ref(id_);
}

Hdf5Lock::Hdf5Lock() : lock_(library_mutex) {
  H5Eget_auto2(H5E_DEFAULT, &error_handler_, &error_handler_data_);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Hdf5Lock::~Hdf5Lock() { H5Eset_auto2(H5E_DEFAULT, error_handler_, error_handler_data_); }

std::string get_hdf5_error() {
  std::string message;
  H5Ewalk2(
      H5E_DEFAULT, H5E_WALK_UPWARD,
      [](unsigned depth, const H5E_error2_t* error, void* output) -> herr_t {
        if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(output) = error->desc;
        return 0;
      },
      &message);
  return message;
}

Hdf5Node::Hdf5Node(hid_t id, std::string name, std::uintmax_t file_size)
    : id_(id), name_(std::move(name)), file_size_(file_size) {
  check_status(id);
}

hid_t Hdf5Node::check_status(hid_t status) const {
  if (status >= 0) return status;
  throw InputError(fmt::format("cannot read '{}': {}", name_.empty() ? "/" : name_,
                               explain_read_error("the file is probably corrupt")));
}

bool Hdf5Node::is_group() const { return H5Iget_type(id_) == H5I_GROUP; }

bool Hdf5Node::has_member(const std::string& member) const {
  return is_group() && !member.empty() && H5Lexists(id_, member.c_str(), H5P_DEFAULT) > 0;
}

Hdf5Node Hdf5Node::open_member(const std::string& member) const {
  const std::string path = name_.empty() ? member : name_ + "/" + member;
  const Hdf5Id link_access(H5Pcreate(H5P_LINK_ACCESS));
  const auto reject_external_link = [](const char*, const char*, const char*, const char*,
                                       unsigned*, hid_t, void*) -> herr_t { return -1; };
  H5Pset_elink_cb(link_access, reject_external_link, nullptr);
  if (!is_group() || H5Lexists(id_, member.c_str(), link_access) <= 0) {
    throw InputError(fmt::format("'{}' is missing, so the file is incomplete or corrupt", path));
  }
  H5L_info_t link{};
  if (H5Lget_info(id_, member.c_str(), &link, link_access) >= 0 && link.type == H5L_TYPE_EXTERNAL) {
    throw_external_data_error(path);
  }
  Hdf5Node node(H5Oopen(id_, member.c_str(), link_access), path, file_size_);
  if (!node.is_group()) node.check_storage();
  return node;
}

void Hdf5Node::check_storage() const {
  constexpr double max_compression_ratio = 1100;  // Deflate reaches at most 1,032.
  // A dataset up to this size may be left unwritten, and then reads as zeros.
  constexpr double max_unchecked_byte_count = 1 << 24;
  const Hdf5Id properties(check_status(H5Dget_create_plist(id_)));
  if (H5Pget_layout(properties) == H5D_VIRTUAL || H5Pget_external_count(properties) > 0) {
    throw_external_data_error(name_);
  }
  const int filter_count = H5Pget_nfilters(properties);
  for (int index = 0; index < filter_count; ++index) {
    std::array<char, 64> filter_name{};
    const H5Z_filter_t filter = H5Pget_filter2(properties, index, nullptr, nullptr, nullptr,
                                               filter_name.size() - 1, filter_name.data(), nullptr);
    if (H5Zfilter_avail(filter) <= 0) {
      throw InputError(fmt::format(
          "'{}' is compressed with filter {} ({}), which is not available; write the file again "
          "with compression=\"gzip\" or none",
          name_, filter, filter_name.data()));
    }
  }
  const Hdf5Id space(check_status(H5Dget_space(id_)));
  std::array<hsize_t, H5S_MAX_RANK> extents{};
  const auto rank = check_status(H5Sget_simple_extent_dims(space, extents.data(), nullptr));
  auto declared_size = static_cast<double>(H5Tget_size(get_type({})));
  for (int axis = 0; axis < rank; ++axis) declared_size *= static_cast<double>(extents[axis]);
  if (declared_size <= max_unchecked_byte_count) return;
  const auto stored_size = std::min<std::uintmax_t>(H5Dget_storage_size(id_), file_size_);
  const double max_ratio = filter_count > 0 ? max_compression_ratio : 1;
  if (declared_size > max_ratio * static_cast<double>(stored_size)) {
    throw InputError(fmt::format(
        "'{}' declares {:.0f} bytes, but the file holds only {}; it is incomplete or corrupt",
        name_, declared_size, stored_size));
  }
}

Names Hdf5Node::list_members() const {
  Names names;
  H5G_info_t info{};
  if (!is_group() || H5Gget_info(id_, &info) < 0) return names;
  for (hsize_t index = 0; index < info.nlinks; ++index) {
    const auto read_name = [&](char* output, std::size_t size) {
      return check_status(H5Lget_name_by_idx(id_, ".", H5_INDEX_NAME, H5_ITER_INC, index, output,
                                             size, H5P_DEFAULT));
    };
    std::string& name = names.emplace_back(read_name(nullptr, 0), '\0');
    read_name(name.data(), name.size() + 1);
  }
  return names;
}

Names Hdf5Node::read_text_attribute(const char* attribute) const {
  if (H5Aexists(id_, attribute) <= 0) return {};
  const Hdf5Id handle(check_status(H5Aopen(id_, attribute, H5P_DEFAULT)));
  const Hdf5Id type(H5Aget_type(handle));
  const hssize_t length = get_attribute_length(handle);
  if (H5Tget_class(type) != H5T_STRING || length == 0 || H5Tget_size(type) > file_size_ / length) {
    return {};
  }
  return read_string_values(type, length, [&](hid_t memory_type, void* output) {
    check_status(H5Aread(handle, memory_type, output));
  });
}

std::vector<std::int64_t> Hdf5Node::read_integer_attribute(const char* attribute) const {
  if (H5Aexists(id_, attribute) <= 0) return {};
  const Hdf5Id handle(check_status(H5Aopen(id_, attribute, H5P_DEFAULT)));
  std::vector<std::int64_t> values(get_attribute_length(handle));
  if (values.empty() || H5Aread(handle, H5T_NATIVE_INT64, values.data()) < 0) return {};
  return values;
}

std::vector<Index> Hdf5Node::get_shape(int rank) const {
  constexpr hsize_t max_extent = hsize_t{1} << 48;
  const Hdf5Id space(is_group() ? H5I_INVALID_HID : H5Dget_space(id_));
  if (space < 0 || H5Sget_simple_extent_ndims(space) != rank) {
    throw InputError(fmt::format("'{}' must be a {}-dimensional dataset", name_, rank));
  }
  std::vector<hsize_t> extents(rank);
  H5Sget_simple_extent_dims(space, extents.data(), nullptr);
  if (std::ranges::max(extents) > max_extent) {
    throw InputError(fmt::format("'{}' declares a length of {}; the file is corrupt", name_,
                                 std::ranges::max(extents)));
  }
  return {extents.begin(), extents.end()};
}

Index Hdf5Node::get_chunk_length(int axis) const {
  const Hdf5Id properties(check_status(H5Dget_create_plist(id_)));
  std::array<hsize_t, 2> extents{};
  if (H5Pget_nfilters(properties) <= 0 || H5Pget_chunk(properties, 2, extents.data()) <= axis) {
    return 1;
  }
  return std::max<Index>(1, static_cast<Index>(extents[axis]));
}

Hdf5Id Hdf5Node::get_type(const std::string& field) const {
  Hdf5Id type(check_status(H5Dget_type(id_)));
  if (field.empty()) return type;
  const auto index = check_status(H5Tget_member_index(type, field.c_str()));
  return Hdf5Id(check_status(H5Tget_member_type(type, index)));
}

Names Hdf5Node::list_fields() const {
  const Hdf5Id type = get_type({});
  const int field_count = H5Tget_class(type) == H5T_COMPOUND ? H5Tget_nmembers(type) : 0;
  Names names;
  for (int index = 0; index < field_count; ++index) {
    char* name = H5Tget_member_name(type, index);
    if (name != nullptr) names.emplace_back(name);
    H5free_memory(name);
  }
  return names;
}

bool Hdf5Node::is_column(Index length, const std::string& field) const {
  if (is_group()) return false;
  const Hdf5Id space(check_status(H5Dget_space(id_)));
  return H5Sget_simple_extent_ndims(space) == 1 && H5Sget_simple_extent_npoints(space) == length &&
         std::ranges::contains(std::array{H5T_STRING, H5T_INTEGER, H5T_FLOAT, H5T_ENUM},
                               H5Tget_class(get_type(field)));
}

ColumnValues Hdf5Node::read_column(const std::string& field) const {
  const Index length = get_length();
  if (!is_column(length, field)) {
    throw InputError(fmt::format("'{}' contains neither text nor numbers", name_));
  }
  const auto read = [&](hid_t memory_type, void* output) {
    if (field.empty()) return read_hyperslab({0}, {length}, memory_type, output);
    const Hdf5Id compound_type(H5Tcreate(H5T_COMPOUND, H5Tget_size(memory_type)));
    H5Tinsert(compound_type, field.c_str(), 0, memory_type);
    read_hyperslab({0}, {length}, compound_type, output);
  };
  const Hdf5Id type = get_type(field);
  switch (H5Tget_class(type)) {
    case H5T_STRING: return TextColumn::from_strings(read_string_values(type, length, read));
    case H5T_INTEGER: return read_numeric_values<std::int64_t>(H5T_NATIVE_INT64, length, read);
    case H5T_ENUM: {
      TextColumn booleans{{"False", "True"},
                          read_numeric_values<int>(H5T_NATIVE_INT, length, read)};
      for (int& code : booleans.codes) code = static_cast<int>(code != 0);
      return booleans;
    }
    default:
      if (H5Tget_size(type) <= sizeof(float)) {
        return read_numeric_values<float>(H5T_NATIVE_FLOAT, length, read);
      }
      return read_numeric_values<double>(H5T_NATIVE_DOUBLE, length, read);
  }
}

Names Hdf5Node::read_strings(const std::string& field) const {
  return Column{.values = read_column(field)}.to_strings();
}

void Hdf5Node::read_hyperslab(const std::vector<Index>& offset, const std::vector<Index>& shape,
                              hid_t memory_type, void* output) const {
  if (std::ranges::min(shape) == 0) return;
  const std::vector<hsize_t> start(offset.begin(), offset.end());
  const std::vector<hsize_t> count(shape.begin(), shape.end());
  const Hdf5Id file_space(check_status(H5Dget_space(id_)));
  const Hdf5Id memory_space(
      H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr));
  check_status(H5Sselect_hyperslab(file_space, H5S_SELECT_SET, start.data(), nullptr, count.data(),
                                   nullptr));
  check_status(H5Dread(id_, memory_type, memory_space, file_space, H5P_DEFAULT, output));
}

bool is_hdf5_file(const std::string& path) {
  constexpr std::string_view signature = "\x89HDF\r\n\x1A\n";
  constexpr Index min_user_block_size = 512;  // A user block's size is a power of two.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::ifstream file(path, std::ios::binary);
  std::string bytes(signature.size(), '\0');
  for (Index offset = 0; file.seekg(offset).read(bytes.data(), std::ssize(bytes));
       offset = std::max(min_user_block_size, 2 * offset)) {
    if (bytes == signature) return true;
  }
  return false;
}

Hdf5Node open_hdf5_file(const std::string& path) {
  const Hdf5Id file(open_file(path));
  return {H5Gopen2(file, "/", H5P_DEFAULT), "", std::filesystem::file_size(path)};
}

}  // namespace regwire
