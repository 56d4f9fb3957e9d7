#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "report/report_data.hpp"
#include "report/result_access.hpp"
#include "report/text_format.hpp"

namespace regwire::reporting {

void add_prediction_data(const Result& result, ReportData& data) {
  constexpr Index max_perturbation_count = 200;
  constexpr Index max_gene_count = 100;
  const LabelledMatrix* changes = find_matrix(result, "predicted_changes");
  if (changes == nullptr) return;
  const Index perturbation_count = std::min(changes->values.cols(), max_perturbation_count);
  Names perturbations;
  Names genes;
  std::vector<float> values;
  for (Index column = 0; column < perturbation_count; ++column) {
    std::vector<double> magnitudes;
    for (const float value : changes->values.col(column)) magnitudes.push_back(std::abs(value));
    for (const int gene : rank_descending(magnitudes) | std::views::take(max_gene_count)) {
      if (!(magnitudes[gene] > 0)) break;
      perturbations.push_back(changes->columns[column]);
      genes.push_back(changes->rows[gene]);
      values.push_back(changes->values(gene, column));
    }
  }
  Table& table = data.tables["predicted_genes"];
  table.add("perturbation", perturbations).add("gene", genes).add("change", std::move(values));
  if (changes->values.rows() > max_gene_count) {
    data.truncation_notes.push_back(
        fmt::format("It lists the {} largest changes of each perturbation.", max_gene_count));
  }
  if (perturbation_count < changes->values.cols()) {
    data.truncation_notes.push_back(fmt::format("It lists the first {} of the {} perturbations.",
                                                perturbation_count,
                                                group_thousands(changes->values.cols())));
  }
}

}  // namespace regwire::reporting
