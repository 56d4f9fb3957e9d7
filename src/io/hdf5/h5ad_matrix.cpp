#include "io/h5ad_matrix.hpp"

#include <array>

#include <fmt/format.h>

#include "io/hdf5/hdf5_formats.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Writes the elements of the AnnData on-disk format. The caller holds the `Hdf5Lock`.
class H5adWriter {
 public:
  explicit H5adWriter(std::filesystem::path path)
      : path_(std::move(path)), string_type_(H5Tcopy(H5T_C_S1)), file_(create_file()) {
    H5Tset_size(string_type_, H5T_VARIABLE);
    H5Tset_cset(string_type_, H5T_CSET_UTF8);
    write_encoding(file_, "anndata", "0.1.0");
  }

  /// Writes a data frame without columns.
  void write_frame(const char* name, const std::string& index_name, const Names& index) const {
    const Hdf5Id group(check_status(
        H5Gcreate2(file_, name, H5P_DEFAULT, create_properties(H5P_GROUP_CREATE), H5P_DEFAULT)));
    write_encoding(group, "dataframe", "0.2.0");
    write_attribute(group, "_index", index_name.c_str());
    const Hdf5Id column_order(check_status(H5Acreate2(
        group, "column-order", string_type_, create_space({0}), H5P_DEFAULT, H5P_DEFAULT)));
    const Hdf5Id dataset = create_dataset(group, index_name.c_str(), string_type_, {index.size()});
    write_encoding(dataset, "string-array", "0.2.0");
    std::vector<const char*> pointers;
    for (const std::string& text : index) pointers.push_back(text.c_str());
    if (pointers.empty()) return;
    check_status(H5Dwrite(dataset, string_type_, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                          static_cast<const void*>(pointers.data())));
  }

  void write_transposed_matrix(const Matrix& values, const RunContext& run) const {
    constexpr Index block_row_count = 256;  // A block's transposition stays in the cache.
    const auto column_count = static_cast<hsize_t>(values.rows());
    const Hdf5Id dataset = create_dataset(file_, "X", H5T_IEEE_F32LE,
                                          {static_cast<hsize_t>(values.cols()), column_count});
    write_encoding(dataset, "array", "0.2.0");
    const Hdf5Id file_space(check_status(H5Dget_space(dataset)));
    Matrix block;
    for (Index first = 0; first < values.cols() && column_count > 0; first += block_row_count) {
      run.throw_if_cancelled();
      transpose_matrix(values.middleCols(first, std::min(block_row_count, values.cols() - first)),
                       block);
      const std::vector<hsize_t> offset{static_cast<hsize_t>(first), 0};
      const std::vector<hsize_t> shape{static_cast<hsize_t>(block.rows()), column_count};
      check_status(H5Sselect_hyperslab(file_space, H5S_SELECT_SET, offset.data(), nullptr,
                                       shape.data(), nullptr));
      check_status(H5Dwrite(dataset, H5T_NATIVE_FLOAT, create_space(shape), file_space, H5P_DEFAULT,
                            block.data()));
    }
  }

  void flush_file() const { check_status(H5Fflush(file_, H5F_SCOPE_LOCAL)); }

 private:
  static void transpose_matrix(ConstMatrixRef input, Matrix& output) {
    constexpr Index tile_size = 16;  // One cache line of floats.
    output.resize(input.cols(), input.rows());
    for (Index first = 0; first < input.rows(); first += tile_size) {
      const Index size = std::min(tile_size, input.rows() - first);
      output.middleCols(first, size) = input.middleRows(first, size).transpose();
    }
  }

  hid_t check_status(hid_t status) const {
    if (status >= 0) return status;
    throw OutputError(fmt::format("cannot write {}: {}", path_.string(), get_hdf5_error()));
  }

  /// Omits timestamps.
  static Hdf5Id create_properties(hid_t property_class) {
    Hdf5Id properties(H5Pcreate(property_class));
    H5Pset_obj_track_times(properties, false);
    return properties;
  }

  static Hdf5Id create_space(const std::vector<hsize_t>& shape) {
    return Hdf5Id(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
  }

  [[nodiscard]] hid_t create_file() const {
    // Network file systems may have no locks, and no other process knows of the new file.
    const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS));
    H5Pset_file_locking(access, false, true);
    return check_status(
        H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, create_properties(H5P_FILE_CREATE), access));
  }

  [[nodiscard]] Hdf5Id create_dataset(hid_t parent, const char* name, hid_t type,
                                      const std::vector<hsize_t>& shape) const {
    return Hdf5Id(check_status(H5Dcreate2(parent, name, type, create_space(shape), H5P_DEFAULT,
                                          create_properties(H5P_DATASET_CREATE), H5P_DEFAULT)));
  }

  void write_attribute(hid_t node, const char* name, const char* text) const {
    const Hdf5Id attribute(check_status(H5Acreate2(
        node, name, string_type_, Hdf5Id(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT)));
    check_status(H5Awrite(attribute, string_type_, static_cast<const void*>(&text)));
  }

  void write_encoding(hid_t node, const char* type, const char* version) const {
    write_attribute(node, "encoding-type", type);
    write_attribute(node, "encoding-version", version);
  }

  std::filesystem::path path_;
  Hdf5Id string_type_;
  Hdf5Id file_;
};

}  // namespace

void write_h5ad_matrix(const std::filesystem::path& path, const LabelledMatrix& matrix,
                       const RunContext& run) {
  const Hdf5Lock lock;
  const H5adWriter writer(path);
  writer.write_frame("obs", "_index", matrix.columns);
  writer.write_frame("var", matrix.index_name.empty() ? "_index" : matrix.index_name, matrix.rows);
  writer.write_transposed_matrix(matrix.values, run);
  writer.flush_file();
}

LabelledMatrix read_h5ad_matrix(const std::filesystem::path& path, const RunContext& run) try {
  ReadLog unused_log;
  auto [metadata, stored_matrix] = open_hdf5_expression(path, {}, unused_log);
  std::variant<Matrix, SparseSamples> values = read_hdf5_matrix(stored_matrix, run);
  return {std::move(metadata.index_name), std::move(metadata.genes), std::move(metadata.samples),
          std::visit([](auto& matrix) { return Matrix(std::move(matrix)); }, values)};
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", path.string(), error.what()));
}

}  // namespace regwire
