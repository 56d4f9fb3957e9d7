#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "regwire/core/types.hpp"

namespace regwire {

/// Messages about one input. They do not contain its path.
struct ReadLog {
  Names notes;           ///< The detected layout, orientation and columns.
  Names warnings;        ///< Conditions that the user should check.
  std::string checksum;  ///< Of the file's content; empty for data in memory.
};

/// An item that is excluded from a run: one row of `dropped.tsv`.
struct DroppedItem {
  std::string kind;    ///< "gene", "tf", "sample" or "edge".
  std::string name;    ///< For an edge, its source.
  std::string target;  ///< Empty except for an edge.
  std::string reason;
};

/// The provenance and size of one input: an entry of `inputs` in `run.json`.
struct InputSummary {
  std::string option;  ///< The option that supplied it, such as "expression" or "prior_2".
  std::string path;
  std::string checksum{};
  std::optional<Index> gene_count{};
  std::optional<Index> sample_count{};
  std::optional<Index> imputed_value_count{};
  std::optional<Index> edge_count{};
  std::optional<Index> tf_count{};
};

/// What a computation reports beside its result.
struct Diagnostics {
  Names notes;
  Names warnings;
  std::vector<DroppedItem> dropped;
  std::vector<InputSummary> inputs;

  /// Appends the messages of `log`, each prefixed with `path`.
  /// @return the summary of the input `option`, created on first use; valid until the next call
  InputSummary& log_input(std::string_view option, const std::string& path, const ReadLog& log);

  void add_dropped(std::vector<DroppedItem> items);

  /// Appends everything in `other`.
  void append(Diagnostics other);
};

}  // namespace regwire
