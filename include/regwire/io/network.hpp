#pragma once

#include <optional>
#include <string>
#include <vector>

#include "regwire/core/run_context.hpp"
#include "regwire/io/input.hpp"
#include "regwire/io/table.hpp"
#include "regwire/io/text_options.hpp"

namespace regwire {

struct Edge {
  int source = 0;  ///< Index into `Network::sources`.
  int target = 0;  ///< Index into `Network::targets`.
  int sign = 0;    ///< 1 activates, -1 represses, 0 is unknown.
  /// Larger is better: ranks and p-values are converted. It is 1 if the file has no values, and
  /// positive unless the values are scores, which are not converted.
  float confidence = 1;
};

/// A prior, a gold standard or a ranking. Each pair occurs once, in the order of the file.
struct Network {
  Names sources;
  Names targets;
  std::vector<Edge> edges;
  bool has_signs = false;        ///< Some sign is not 0.
  bool has_confidences = false;  ///< The confidences are not all equal.
  /// A header or an option, rather than the column order, identified sources and targets.
  bool direction_stated = false;
  bool has_values = false;  ///< The file has numbers, grades or signs, even if they are all equal.
  bool has_ranks = false;   ///< The file has a rank column, whether or not it gives confidences.
  Names sources_without_edges{};  ///< Sources whose entries are all zero or missing.
};

enum class NetworkLayout { edges, matrix, gmt, sif };

/// How the numbers of a network are interpreted.
enum class ValueMeaning {
  weights,   ///< The magnitude is the confidence, and the sign is the edge's sign. 0 is no edge.
  scores,    ///< Larger is better; a negative score is a low confidence.
  ranks,     ///< 1 is best, and 0 is no edge.
  p_values,  ///< Smaller is better.
};

/// Whatever is not set is detected. A column is selected by its header or its one-based number.
struct NetworkReadOptions {
  std::optional<NetworkLayout> layout{};
  TextOptions text{};
  std::optional<Orientation> orientation{};  ///< Which axis of a matrix has the target genes.
  std::optional<ValueMeaning> values{};
  std::string source_column{};
  std::string target_column{};
  std::string sign_column{};        ///< "none" reads no signs.
  std::string confidence_column{};  ///< "none" reads no confidences.
  /// The option that supplies the network. Error messages derive the other options' names from it.
  std::string input_option = "prior";
};

/// Reads an edge list, a matrix or gene sets.
/// @param genes the measured genes, which help to identify the targets; may be empty
/// @param log receives the detected layout, the warnings and the checksum
/// @throws InputError if the data are invalid; UsageError if an option does not apply
[[nodiscard]] Network read_network(const TableInput& input, const NetworkReadOptions& options,
                                   const Names& genes, ReadLog& log, const RunContext& run);

/// Merges sources and targets whose names have become equal, and then their duplicate edges.
/// @param log receives the number of merged edges and any sign conflicts
void merge_equal_names(Network& network, ReadLog& log);

}  // namespace regwire
