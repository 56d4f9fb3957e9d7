#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "regwire/core/diagnostics.hpp"
#include "regwire/io/input.hpp"
#include "regwire/io/table.hpp"
#include "regwire/run/record.hpp"

namespace regwire {

/// The output of any command: the content of a run directory, in memory.
struct Result {
  std::string command;
  std::map<std::string, Table> tables;             ///< "edges" is saved as `edges.tsv`.
  std::map<std::string, LabelledMatrix> matrices;  ///< "activities" is saved as `activities.tsv`.
  std::map<std::string, std::string> files;        ///< The content of other files, by file name.
  Record record;                                   ///< Settings and metrics, for `run.json`.
  std::string summary;                             ///< The main results, as text.
  Names notes;                                     ///< How the inputs were interpreted.
  Names warnings;
  std::string group;           ///< The group of samples that this result describes, if any.
  std::vector<Result> groups;  ///< With `by`, one result per group.

  /// Appends the notes, warnings and dropped items, and records the inputs.
  void add_diagnostics(const Diagnostics& diagnostics);

  /// `add_diagnostics` for the messages about the input that `option` named.
  void log_input(std::string_view option, const std::string& path, const ReadLog& log);

  /// Appends rows to the table "dropped", which is created if it is absent.
  void add_dropped(const std::vector<DroppedItem>& items);

  /// `record`, preceded by the command, version, summary, warnings and notes.
  [[nodiscard]] Record make_full_record() const;
};

using ResultInput = Input<Result>;

}  // namespace regwire
