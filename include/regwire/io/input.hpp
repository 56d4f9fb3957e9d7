#pragma once

#include <memory>
#include <string>
#include <utility>

#include "regwire/core/diagnostics.hpp"
#include "regwire/io/table.hpp"

namespace regwire {

/// An input of a command: a file, or data in memory.
template <typename Data>
struct Input {
  std::string path;  ///< If `data` is set, only a label for messages.
  /// If this is the only owner, a command may move from the data to avoid a copy.
  std::shared_ptr<Data> data;

  Input() = default;
  Input(std::string file) : path(std::move(file)) {}
  Input(const char* file) : path(file) {}
  Input(Data value, std::string label = "data in memory")
      : path(std::move(label)), data(std::make_shared<Data>(std::move(value))) {}

  [[nodiscard]] bool is_set() const { return data || !path.empty(); }
};

/// A network, sample metadata or a list of names.
using TableInput = Input<Table>;

}  // namespace regwire
