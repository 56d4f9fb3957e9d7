// The C++ names in the manual and the examples of regwire 0.1.0. These checks run at compile time.

#include <concepts>
#include <filesystem>
#include <string>

#include <regwire/core/errors.hpp>
#include <regwire/methods/genie3.hpp>
#include <regwire/methods/netrex.hpp>
#include <regwire/workflow/commands/activity.hpp>
#include <regwire/workflow/commands/check.hpp>
#include <regwire/workflow/commands/compare.hpp>
#include <regwire/workflow/commands/evaluate.hpp>
#include <regwire/workflow/commands/explain.hpp>
#include <regwire/workflow/commands/export.hpp>
#include <regwire/workflow/commands/genie3.hpp>
#include <regwire/workflow/commands/infer.hpp>
#include <regwire/workflow/commands/netrex.hpp>
#include <regwire/workflow/commands/priorboost.hpp>
#include <regwire/workflow/commands/simulate.hpp>
#include <regwire/workflow/run_folder.hpp>

namespace regwire {

static_assert(requires(const RunContext& run) {
  { activity(ActivityRequest{}, run) } -> std::same_as<Result>;
  { check(CheckRequest{}, run) } -> std::same_as<Result>;
  { compare(CompareRequest{}, run) } -> std::same_as<Result>;
  { evaluate(EvaluateRequest{}, run) } -> std::same_as<Result>;
  { explain(ExplainRequest{}, run) } -> std::same_as<Result>;
  { export_network(ExportRequest{}, run) } -> std::same_as<Result>;
  { genie3(Genie3Request{}, run) } -> std::same_as<Result>;
  { infer(InferRequest{}, run) } -> std::same_as<Result>;
  { infer(InferRequest{}) } -> std::same_as<Result>;
  { netrex(NetrexRequest{}, run) } -> std::same_as<Result>;
  { priorboost(PriorboostRequest{}, run) } -> std::same_as<Result>;
  { simulate(SimulateRequest{}, run) } -> std::same_as<Result>;
});

static_assert(requires(InferRequest request, const char* path) {
  request.input.expression = path;
  request.input.prior.emplace_back(path);
});

static_assert(requires(const Result& result, const Table& table, Index row) {
  { result.warnings.front() } -> std::convertible_to<std::string>;
  { result.tables.at("edges") } -> std::same_as<const Table&>;
  { result.record.number("seconds") } -> std::same_as<double>;
  { table.rows() } -> std::same_as<Index>;
  { table.at("source").text(row) } -> std::convertible_to<std::string>;
  { table.at("probability").number(row) } -> std::same_as<double>;
  save_result(result, std::filesystem::path(), true, RunContext());
});

static_assert(requires(const Matrix& expression, const SparseMatrix& prior,
                       const std::vector<int>& tf_rows) {
  fit_netrex(expression, prior, EdgeBudgets{}).strengths;
  fit_netrex(expression, prior, EdgeBudgets{}, NetrexOptions{}, RunContext()).activities;
  { genie3_importances(expression, tf_rows) } -> std::same_as<Matrix>;
});

static_assert(std::derived_from<Error, std::exception> && std::derived_from<InputError, Error>);

}  // namespace regwire
