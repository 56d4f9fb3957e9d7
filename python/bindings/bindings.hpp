#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <memory>

#include "runner/registry.hpp"

namespace regwire {

namespace nb = nanobind;

/// Shares ownership of a result, so that a command that reads it cannot move its data.
struct ResultHandle {
  std::shared_ptr<Result> result;
};

/// A NumPy array of `size` elements at `data`, which keeps `owner` alive.
template <typename Number>
[[nodiscard]] nb::object make_array_view(Number* data, Index size, nb::handle owner) {
  return nb::ndarray<nb::numpy, Number>(data, {static_cast<std::size_t>(size)}, owner).cast();
}

[[nodiscard]] inline nb::bytes to_python_bytes(std::string_view bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}

void bind_inputs(nb::module_& module);
void bind_results(nb::module_& module);
void bind_commands(nb::module_& module);
void bind_report(nb::module_& module);

}  // namespace regwire
