#include "io/hdf5/hdf5_formats.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/inapplicable_options.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {

Hdf5Expression open_hdf5_expression(const std::string& path, const ExpressionReadOptions& options,
                                    ReadLog& log) {
  const Hdf5Lock lock;
  const Hdf5Node root = open_hdf5_file(path);
  if (root.has_member("mod")) return open_h5mu(root, options, log);
  if (root.has_member("obs") && root.has_member("var")) return open_h5ad(root, options, log);
  if (root.has_member("matrix") && root.has_member("row_attrs")) {
    reject_option(options.use_raw, "use_raw", "a loom file");
    return open_loom(root, options, log);
  }
  reject_matrix_options(options, "a 10x h5 file");
  return open_tenx_h5(root, log);
}

std::string describe_layers(const Names& layers) {
  return layers.empty() ? "it has no layers"
                        : fmt::format("its layers are: {}", fmt::join(layers, ", "));
}

Index find_layer(const Names& layers, const std::string& layer) {
  const auto match = std::ranges::find(layers, layer);
  if (match != layers.end()) return match - layers.begin();
  throw InputError(fmt::format("the file has no layer '{}'; {}", layer, describe_layers(layers)));
}

}  // namespace regwire
