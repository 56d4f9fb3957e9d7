#pragma once

namespace regwire {

/// The HDF5 filter identifier of h5py's `compression="lzf"`.
inline constexpr int lzf_filter_id = 32000;

/// Registers a decoder for `lzf_filter_id`, unless the library has one.
void register_lzf_filter();

}  // namespace regwire
