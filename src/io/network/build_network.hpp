#pragma once

#include <optional>
#include <vector>

#include "io/network/layouts.hpp"
#include "io/text/name_encoder.hpp"

namespace regwire {

/// The entries of a network as they were read, including duplicates and non-edges.
struct EdgeRows {
  TextColumn sources;
  TextColumn targets;
  std::vector<int> signs{};      ///< Empty if the file has none.
  std::vector<double> values{};  ///< Empty if the file has none.
  ValueMeaning meaning = ValueMeaning::weights;
  bool is_zero_an_edge = false;  ///< True for a ranking, in which every row is an edge.
};

/// Removes the non-edges, converts the values to signs and confidences, and merges duplicates.
/// @throws InputError if a value is out of range for `rows.meaning`
[[nodiscard]] Network build_network(EdgeRows rows, const NetworkContext& context);

/// Builds a network from one list of targets per regulator.
class TargetListBuilder {
 public:
  /// @param sign of the targets that follow
  void start_regulon(std::string_view source, int sign);
  /// A target without a weight has the weight 1.
  void add_target(std::string_view target, std::optional<double> weight);
  /// @param input describes the layout, for the error if an option does not apply to it
  [[nodiscard]] Network build(std::string_view input, const NetworkContext& context) &&;

 private:
  NameEncoder sources_;
  NameEncoder targets_;
  EdgeRows rows_;
  int source_ = 0;
  int sign_ = 0;
  bool has_weights_ = false;
};

}  // namespace regwire
