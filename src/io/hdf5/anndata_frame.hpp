#pragma once

#include <string_view>

#include "io/hdf5/hdf5_file.hpp"

namespace regwire {

/// `obs` or `var` of an AnnData object.
struct AnnDataFrame {
  Names index;
  std::string index_name;  ///< Empty if the index is unnamed.
  Table columns;
};

/// The entries of a mapping such as `layers`.
struct AnnDataMapping {
  Names keys;
  Names paths;  ///< Relative to the group that contains the mapping.
};

/// Lists the mapping `name` of `parent`; it is empty if there is none.
[[nodiscard]] AnnDataMapping list_anndata_mapping(const Hdf5Node& parent, const std::string& name);

/// Reads the data frame at `path` in `root`, in the encoding of any anndata version.
/// @param noun what the rows are, for the error if there are none or over `max_row_count`
[[nodiscard]] AnnDataFrame read_anndata_frame(const Hdf5Node& root, const std::string& path,
                                              Index max_row_count, std::string_view noun);

}  // namespace regwire
