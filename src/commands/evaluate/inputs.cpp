#include "commands/evaluate/inputs.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <fmt/format.h>

#include "evaluation/name_indices.hpp"
#include "io/read_table.hpp"
#include "regwire/core/errors.hpp"
#include "run/load_run.hpp"

namespace regwire {
namespace {

namespace fs = std::filesystem;

bool is_network_required(const EvaluateRequest& request) {
  return request.gold.is_set() || request.ppi.is_set() || request.go.is_set() ||
         request.go_pairs.is_set() || !request.tf.empty();
}

/// Replaces a run directory by its files, and returns its metadata if it has any.
Record expand_run_directory(EvaluateRequest& request) {
  const fs::path directory = request.edges.path;
  std::error_code ignored;
  if (request.edges.data || !fs::is_directory(directory, ignored)) return {};
  if (request.measured_changes.is_set() && !request.predicted_changes.is_set()) {
    request.edges = {};
    request.predicted_changes = (directory / "predicted_changes.tsv").string();
    request.forecasts = (directory / "forecasts.tsv").string();
    return {};
  }
  request.edges = (directory / "edges.tsv").string();
  if (request.perturbations.is_set() && !request.activities.is_set()) {
    request.activities = (directory / "activities.tsv").string();
  }
  return fs::exists(directory / run_metadata_file, ignored) ? read_run_metadata(directory)
                                                            : Record();
}

void validate_request(const EvaluateRequest& request) {
  const auto require = [](bool condition, const char* message) {
    if (!condition) throw UsageError(message);
  };
  const bool has_gold = request.gold.is_set();
  require(is_network_required(request) || request.perturbations.is_set(),
          "nothing to score against; set `gold`, `ppi`, `go`, `tf` or `perturbations`");
  require(request.edges.is_set() || !is_network_required(request),
          "no network to score; pass an edge list or a run directory as the first argument");
  const bool has_forecasts = request.predicted_changes.is_set();
  require(has_forecasts == request.measured_changes.is_set(),
          "`measured_changes` and `predicted_changes`, or a run of perturb, must be set together");
  require(has_forecasts || !request.forecasts.is_set(), "`forecasts` requires `predicted_changes`");
  require(request.perturbations.is_set() == (request.activities.is_set() || has_forecasts),
          "`perturbations` must be set together with `activities` or `predicted_changes`");
  require(has_gold || !(request.withheld.is_set() || request.tfs.is_set() || request.prior_tfs),
          "`withheld`, `tfs` and `prior_tfs` require `gold`");
  require(!request.prior_tfs || request.prior.is_set(), "`prior_tfs` requires `prior`");
  require(!request.prior_tfs || !request.tfs.is_set(),
          "`tfs` and `prior_tfs` are mutually exclusive");
  require(!request.go.is_set() || !request.go_pairs.is_set(),
          "`go` and `go_pairs` are mutually exclusive");
  require(!request.tf.empty() || (!request.reference.is_set() && request.top_k.empty()),
          "`reference` and `top_k` require `tf`");
  require(request.tf.empty() || request.reference.is_set() || has_gold,
          "`tf` requires `reference` or `gold`");
  for (const double k : request.top_k) {
    if (k != std::floor(k)) throw UsageError(fmt::format("`top_k` ({}) must be an integer", k));
  }
}

void require_perturbed_names(const Names& expected, const Names& actual, std::string_view label,
                             const std::string& path) {
  if (count_valid_indices(find_name_indices(expected, actual)) > 0) return;
  throw InputError(fmt::format("{} lacks the perturbed {} ({}); it has {}", path, label,
                               format_examples(expected), format_examples(actual)));
}

/// Reads the inputs of a request, and logs each under the name of its option.
class InputReader {
 public:
  InputReader(const EvaluateRequest& request, Diagnostics& diagnostics, const RunContext& run)
      : request_(request), diagnostics_(diagnostics), run_(run) {}

  /// `genes` identifies the target axis of a matrix, and may be empty.
  std::optional<Network> read_edges(std::string_view option, const TableInput& input,
                                    const Names& genes, const NetworkReadOptions& format = {}) {
    if (!input.is_set()) return {};
    ReadLog log;
    Network network = read_network(input, format, genes, log, run_);
    diagnostics_.log_input(option, input.path, log);
    return network;
  }

  std::optional<Names> read_name_set(std::string_view option, const TableInput& input) {
    if (!input.is_set()) return {};
    ReadLog log;
    Names names = read_names(input, log);
    diagnostics_.log_input(option, input.path, log);
    return sort_unique_names(std::move(names));
  }

  Ranking read_ranking(const Names& genes) {
    Network network = *read_edges("edges", request_.edges, genes, request_.edges_format);
    const RankBy rank_by = request_.rank_by ? *request_.rank_by : detect_rank_by(network);
    if (rank_by == RankBy::score && !network.has_values) {
      throw InputError(request_.edges.path + " has no scores; set `rank_by` to rows or none");
    }
    Ranking ranking = rank_network(std::move(network), rank_by);
    if (request_.max_edges) truncate_ranking(ranking, *request_.max_edges);
    return ranking;
  }

  /// The prior of a run, if it had exactly one and that file is unchanged.
  std::optional<Network> read_run_prior(const Record& metadata, const Names& genes) try {
    const std::string path = metadata.text("inputs/prior/path");
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored) || metadata.find("inputs/prior_2/path") != nullptr ||
        metadata.find("inputs/aliases/path") != nullptr) {
      return {};
    }
    ReadLog log;
    Network prior = read_network(path, {}, genes, log, run_);
    if (log.checksum != metadata.text("inputs/prior/checksum") ||
        static_cast<double>(prior.edges.size()) != metadata.number("inputs/prior/edges")) {
      return {};
    }
    log.notes.emplace_back("taken as the prior, since the run used it");
    diagnostics_.log_input("prior", path, log);
    return prior;
  } catch (const InputError& error) {
    diagnostics_.notes.push_back(fmt::format("The run's prior is not scored: {}", error.what()));
    return {};
  }

  Table read_plain_table(std::string_view option, const TableInput& input) {
    ReadLog log;
    Table table = read_table(input, log);
    diagnostics_.log_input(option, input.path, log);
    return table;
  }

  /// Reads a matrix in the orientation that `orient_by_names` selects.
  LabelledMatrix read_matrix(std::string_view option, const ExpressionInput& input,
                             const Names& row_names, const Names& column_names) {
    ReadLog log;
    Expression table = input.data ? *input.data : read_expression(input.path, {}, log, run_);
    diagnostics_.log_input(option, input.path, log);
    Matrix values =
        std::visit([](auto& stored) { return Matrix(std::move(stored)); }, table.values);
    return orient_by_names(
        {"", std::move(table.genes), std::move(table.samples), std::move(values)}, row_names,
        column_names);
  }

  LabelledMatrix read_activities(const Perturbations& perturbations) {
    const ExpressionInput& input = request_.activities;
    LabelledMatrix activities =
        read_matrix("activities", input, perturbations.tfs, perturbations.samples);
    require_perturbed_names(perturbations.samples, activities.columns, "samples", input.path);
    require_perturbed_names(perturbations.tfs, activities.rows, "TFs", input.path);
    return activities;
  }

  LabelledMatrix read_measured_changes(const Perturbations& perturbations) {
    const ExpressionInput& input = request_.measured_changes;
    LabelledMatrix changes = read_matrix("measured_changes", input, {}, perturbations.samples);
    require_perturbed_names(perturbations.samples, changes.columns, "samples", input.path);
    return changes;
  }

  Forecasts read_forecasts(const Names& measured_genes) {
    LabelledMatrix changes =
        read_matrix("predicted_changes", request_.predicted_changes, measured_genes, {});
    if (!request_.forecasts.is_set()) return describe_forecasts(std::move(changes), nullptr);
    const Table descriptions = read_plain_table("forecasts", request_.forecasts);
    return describe_forecasts(std::move(changes), &descriptions);
  }

 private:
  void truncate_ranking(Ranking& ranking, std::size_t max_edge_count) {
    if (max_edge_count >= ranking.edges.size()) return;
    if (ranking.rank_by == RankBy::none) {
      throw InputError(fmt::format(
          "`max_edges` ({}) requires ranked edges; if the rows of {} are sorted best first, set "
          "`rank_by` to rows",
          max_edge_count, request_.edges.path));
    }
    if (ranking.get_rank_key(max_edge_count - 1) == ranking.get_rank_key(max_edge_count)) {
      diagnostics_.warnings.push_back(
          fmt::format("`max_edges` ({}) splits a tie; the earlier rows were kept", max_edge_count));
    }
    ranking.edges.resize(max_edge_count);
  }

  const EvaluateRequest& request_;
  Diagnostics& diagnostics_;
  const RunContext& run_;
};

}  // namespace

EvaluationInputs read_evaluation_inputs(EvaluateRequest& request, Diagnostics& diagnostics,
                                        const RunContext& run) {
  const Record run_metadata = expand_run_directory(request);
  validate_request(request);
  InputReader reader(request, diagnostics, run);
  EvaluationInputs inputs;
  inputs.gold = reader.read_edges("gold", request.gold, {}, request.gold_format);
  if (is_network_required(request)) {
    inputs.edges = reader.read_ranking(inputs.gold ? inputs.gold->targets : Names());
  }
  const Names targets = inputs.edges ? inputs.edges->targets : Names();
  auto prior = reader.read_edges("prior", request.prior, targets, request.prior_format);
  if (!prior) {
    prior = reader.read_run_prior(run_metadata, targets);
    if (prior) request.prior = run_metadata.text("inputs/prior/path");
  }
  inputs.prior = std::move(prior).transform(rank_prior);
  inputs.genes = reader.read_name_set("genes", request.genes);
  inputs.tfs = reader.read_name_set("tfs", request.tfs);
  inputs.withheld = reader.read_edges("withheld", request.withheld, targets);
  inputs.ppi = reader.read_edges("ppi", request.ppi, targets);
  inputs.go = reader.read_edges("go", request.go, targets);
  inputs.go_pairs = reader.read_edges("go_pairs", request.go_pairs, targets);
  inputs.reference = reader.read_name_set("reference", request.reference);
  if (request.perturbations.is_set()) {
    inputs.perturbations =
        parse_perturbations(reader.read_plain_table("perturbations", request.perturbations),
                            request.perturbations.path);
  }
  if (request.activities.is_set())
    inputs.activities = reader.read_activities(*inputs.perturbations);
  if (request.measured_changes.is_set()) {
    inputs.measured_changes = reader.read_measured_changes(*inputs.perturbations);
    inputs.forecasts = reader.read_forecasts(inputs.measured_changes->rows);
  }
  return inputs;
}

}  // namespace regwire
