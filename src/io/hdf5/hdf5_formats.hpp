#pragma once

#include "io/hdf5/hdf5_matrix.hpp"
#include "regwire/io/expression.hpp"

// The errors of these functions do not name the file; `read_expression` adds its path.
namespace regwire {

struct Hdf5Expression {
  Expression metadata;  ///< The names and annotations; `values` is empty.
  Hdf5Matrix matrix;
};

/// Detects the format of an HDF5 file, and calls one of the functions below under the lock.
[[nodiscard]] Hdf5Expression open_hdf5_expression(const std::string& path,
                                                  const ExpressionReadOptions& options,
                                                  ReadLog& log);

[[nodiscard]] Hdf5Expression open_h5ad(const Hdf5Node& root, const ExpressionReadOptions& options,
                                       ReadLog& log);
/// Opens the RNA modality of a MuData file.
[[nodiscard]] Hdf5Expression open_h5mu(const Hdf5Node& root, const ExpressionReadOptions& options,
                                       ReadLog& log);
[[nodiscard]] Hdf5Expression open_loom(const Hdf5Node& root, const ExpressionReadOptions& options,
                                       ReadLog& log);
[[nodiscard]] Hdf5Expression open_tenx_h5(const Hdf5Node& root, ReadLog& log);

/// Returns a phrase such as "its layers are: counts, spliced".
[[nodiscard]] std::string describe_layers(const Names& layers);

/// Returns the index of `layer` in `layers`.
/// @throws InputError if it is absent
[[nodiscard]] Index find_layer(const Names& layers, const std::string& layer);

}  // namespace regwire
