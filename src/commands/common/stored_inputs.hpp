#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "regwire/preprocess/preprocess.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// The preprocessing settings and side inputs (batches, aliases, excluded genes, pseudobulk labels)
/// of a stored run.
class StoredInputs {
 public:
  /// @param stored must outlive this object
  /// @param directory the run directory; any other text for a run in memory
  StoredInputs(const Result& stored, std::filesystem::path directory)
      : stored_(stored), directory_(std::move(directory)) {}

  /// Sets the unset options of `input` to the run's values.
  /// @return the entries "settings/<option>" that it set
  /// @throws UsageError if an option conflicts with the run's, or a side input is unavailable
  [[nodiscard]] Record apply_settings(InputOptions& input) const;

  /// Checks that preprocessing reproduced the run's dataset, and warns where it cannot be checked.
  /// @throws UsageError if a side input differs from the run's
  /// @throws InputError if the values differ from the run's
  void verify_dataset(PreprocessedData& preprocessed) const;

 private:
  void apply_scalar_settings(InputOptions& input, Record& inherited) const;
  void apply_unrecorded_data_type(InputOptions& input) const;
  void apply_batch(InputOptions& input) const;
  void apply_side_input(const std::string& option, TableInput& input) const;
  void verify_side_input(const std::string& option, const PreprocessedData& preprocessed) const;

  /// The existing paths at which the input file of `option` may be.
  [[nodiscard]] std::vector<std::filesystem::path> find_input_paths(
      const std::string& option) const;
  /// The run's value of a text or input option; empty if it was unset.
  [[nodiscard]] std::string get_setting(const std::string& option) const;
  /// Empty if the input was not a file.
  [[nodiscard]] std::string get_checksum(const std::string& option) const;
  /// The run's copy of a side input, or null.
  [[nodiscard]] const Table* find_copy(const std::string& name) const;
  /// The run's column of sample annotations that defined the batches, or null.
  [[nodiscard]] const Column* find_batch_annotation() const;
  /// The run's copy `name` or, for a run without copies, the unchanged file of `option`.
  [[nodiscard]] TableInput restore_side_input(const std::string& name,
                                              const std::string& option) const;

  const Result& stored_;
  std::filesystem::path directory_;
};

}  // namespace regwire
