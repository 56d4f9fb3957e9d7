#include <algorithm>

#include "commands/netrex/outputs.hpp"
#include "io/write_table.hpp"

namespace regwire {
namespace {

void append_rank(std::string& text, int rank) {
  text += '\t';
  text += std::to_string(rank);
  text += ".000000";
}

/// Genes x TFs, with 0 for no edge. Both are in input order, since the original PriorBoost script
/// aligns this file with the expression and the baseline by position.
std::string format_rank_matrix(const Dataset& data, const std::vector<ConsensusEdge>& edges) {
  const std::vector<int>& tf_order = data.input_tf_order;
  std::vector<int> tf_columns(tf_order.size());
  for (int column = 0; column < std::ssize(tf_order); ++column)
    tf_columns[tf_order[column]] = column;

  std::vector<std::vector<std::pair<int, int>>> ranks(data.genes.size());
  int rank = 0;
  for (const ConsensusEdge& edge : edges)
    ranks[edge.gene].emplace_back(tf_columns[edge.tf], ++rank);

  std::string zero_fields;
  append_rank(zero_fields, 0);
  const std::size_t field_width = zero_fields.size();
  std::string text;
  for (const int tf : tf_order) {
    text += '\t';
    append_field(text, data.tfs[tf]);
    append_rank(zero_fields, 0);
  }
  text += '\n';
  constexpr std::size_t expected_name_length = 16;
  text.reserve(data.genes.size() * (zero_fields.size() + expected_name_length));
  for (const int gene : data.input_gene_order) {
    append_field(text, data.genes[gene]);
    std::ranges::sort(ranks[gene]);
    std::size_t next_column = 0;
    for (const auto& [column, edge_rank] : ranks[gene]) {
      text.append(zero_fields, 0, (column - next_column) * field_width);
      append_rank(text, edge_rank);
      next_column = column + 1;
    }
    text.append(zero_fields, 0, (tf_order.size() - next_column) * field_width);
    text += '\n';
  }
  return text;
}

std::string format_rank_list(const Dataset& data, const std::vector<ConsensusEdge>& edges) {
  std::string text = "TF\tGene\tRank\n";
  int rank = 0;
  for (const ConsensusEdge& edge : edges) {
    append_field(text, data.tfs[edge.tf]);
    text += '\t';
    append_field(text, data.genes[edge.gene]);
    append_rank(text, ++rank);
    text += '\n';
  }
  return text;
}

}  // namespace

void add_original_files(const Dataset& data, const std::vector<ConsensusEdge>& edges,
                        Result& result) {
  result.files[original_matrix_file] = format_rank_matrix(data, edges);
  result.files[original_list_file] = format_rank_list(data, edges);
}

}  // namespace regwire
