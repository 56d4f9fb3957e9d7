#pragma once

#include <hdf5.h>

#include <cstdint>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "io/hdf5/hdf5_file.hpp"
#include "io/hdf5/lzf_filter.hpp"

namespace regwire::testing {

enum class Compression { none, gzip, shuffled_gzip, lzf };

/// Writes HDF5 test files with the C API, independently of the library's writer.
class Hdf5Writer {
 public:
  /// @param user_block_size bytes before the HDF5 signature
  explicit Hdf5Writer(const std::string& path, hsize_t user_block_size = 0)
      : file_(create_file(path, user_block_size)), link_properties_(H5Pcreate(H5P_LINK_CREATE)) {
    H5Pset_create_intermediate_group(link_properties_, 1);
  }

  Compression compression = Compression::none;  ///< Of the numeric datasets that follow.
  hsize_t chunk_length = 4;

  /// @param shape empty for a list
  template <typename Number>
  void write_numbers(const std::string& name, const std::vector<Number>& values,
                     std::vector<hsize_t> shape = {}) {
    if (shape.empty()) shape = {values.size()};
    const Hdf5Id properties(H5Pcreate(H5P_DATASET_CREATE));
    std::vector<hsize_t> chunk = shape;
    for (hsize_t& length : chunk) length = std::min(length, chunk_length);
    if (compression == Compression::lzf) {
      write_lzf_chunk(name, get_type<Number>(), shape,
                      encode_lzf({reinterpret_cast<const char*>(values.data()),
                                  values.size() * sizeof(Number)}));
      return;
    }
    if (compression != Compression::none) {
      H5Pset_chunk(properties, static_cast<int>(chunk.size()), chunk.data());
      if (compression == Compression::shuffled_gzip) H5Pset_shuffle(properties);
      H5Pset_deflate(properties, 1);
    }
    EXPECT_GE(H5Dwrite(create_dataset(name, get_type<Number>(), shape, properties),
                       get_type<Number>(), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()),
              0);
  }

  /// Writes a dataset of one chunk with the given compressed bytes.
  void write_lzf_chunk(const std::string& name, hid_t type, const std::vector<hsize_t>& shape,
                       const std::string& chunk) {
    // HDF5 does not create a dataset whose filter is registered without an encoder.
    if (H5Zfilter_avail(lzf_filter_id) > 0) H5Zunregister(lzf_filter_id);
    const Hdf5Id properties(H5Pcreate(H5P_DATASET_CREATE));
    std::vector<unsigned> parameters{4, 261, static_cast<unsigned>(H5Tget_size(type))};
    for (const hsize_t length : shape) parameters.back() *= length;
    H5Pset_chunk(properties, static_cast<int>(shape.size()), shape.data());
    H5Pset_filter(properties, lzf_filter_id, H5Z_FLAG_OPTIONAL, parameters.size(),
                  parameters.data());
    const std::vector<hsize_t> offset(shape.size());
    EXPECT_GE(H5Dwrite_chunk(create_dataset(name, type, shape, properties), H5P_DEFAULT, 0,
                             offset.data(), chunk.size(), chunk.data()),
              0);
  }

  void write_strings(const std::string& name, const Names& strings) {
    std::vector<const char*> pointers;
    for (const std::string& text : strings) pointers.push_back(text.c_str());
    const Hdf5Id type = create_string_type();
    EXPECT_GE(H5Dwrite(create_dataset(name, type, {strings.size()}, H5P_DEFAULT), type, H5S_ALL,
                       H5S_ALL, H5P_DEFAULT, static_cast<const void*>(pointers.data())),
              0);
  }

  void write_attribute(const std::string& node, const char* name, const char* text) {
    write_attribute_values(node, name, create_string_type(), 1, static_cast<const void*>(&text));
  }

  void write_attribute(const std::string& node, const char* name,
                       const std::vector<std::int64_t>& values) {
    write_attribute_values(node, name, H5T_NATIVE_INT64, values.size(), values.data());
  }

  /// Encodes runs of a repeated byte as back-references, and everything else as literals.
  static std::string encode_lzf(std::string_view bytes) {
    constexpr std::size_t run_length = 3;
    std::string encoded;
    for (std::size_t index = 0; index < bytes.size();) {
      if (index > 0 &&
          bytes.substr(index, run_length) == std::string(run_length, bytes[index - 1])) {
        encoded += {static_cast<char>((run_length - 2) << 5), '\0'};
        index += run_length;
      } else {
        encoded += {'\0', bytes[index++]};
      }
    }
    return encoded;
  }

 private:
  template <typename Number>
  static hid_t get_type() {
    if constexpr (std::is_floating_point_v<Number>) {
      return sizeof(Number) == sizeof(float) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
    } else {
      return sizeof(Number) == sizeof(int) ? H5T_NATIVE_INT : H5T_NATIVE_INT64;
    }
  }

  static hid_t create_file(const std::string& path, hsize_t user_block_size) {
    const Hdf5Id properties(H5Pcreate(H5P_FILE_CREATE));
    H5Pset_userblock(properties, user_block_size);
    return H5Fcreate(path.c_str(), H5F_ACC_TRUNC, properties, H5P_DEFAULT);
  }

  static Hdf5Id create_string_type() {
    Hdf5Id type(H5Tcopy(H5T_C_S1));
    H5Tset_size(type, H5T_VARIABLE);
    return type;
  }

  Hdf5Id create_dataset(const std::string& name, hid_t type, const std::vector<hsize_t>& shape,
                        hid_t properties) {
    const Hdf5Id space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
    return Hdf5Id(
        H5Dcreate2(file_, name.c_str(), type, space, link_properties_, properties, H5P_DEFAULT));
  }

  void write_attribute_values(const std::string& node, const char* name, hid_t type, hsize_t count,
                              const void* values) {
    const Hdf5Id space(H5Screate_simple(1, &count, nullptr));
    const Hdf5Id attribute(H5Acreate_by_name(file_, node.c_str(), name, type, space, H5P_DEFAULT,
                                             H5P_DEFAULT, H5P_DEFAULT));
    EXPECT_GE(H5Awrite(attribute, type, values), 0);
  }

  Hdf5Id file_;
  Hdf5Id link_properties_;
};

}  // namespace regwire::testing
