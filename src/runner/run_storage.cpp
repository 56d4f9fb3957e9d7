#include "regwire/workflow/run_folder.hpp"
#include "run/load_run.hpp"
#include "runner/execution.hpp"

namespace regwire {

void save_result(Result result, const std::filesystem::path& directory, bool overwrite,
                 const RunContext& run) {
  save_output(result, OutputKind::directory, directory, overwrite, run);
}

std::shared_ptr<const Result> load_result(const ResultInput& input, const RunContext& run) {
  return load_run(input, run);
}

}  // namespace regwire
