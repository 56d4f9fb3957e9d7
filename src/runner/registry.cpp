#include "runner/registry.hpp"

#include <fmt/format.h>

#include "commands/activity/command.hpp"
#include "commands/check/command.hpp"
#include "commands/compare/command.hpp"
#include "commands/evaluate/command.hpp"
#include "commands/explain/command.hpp"
#include "commands/export/command.hpp"
#include "commands/genie3/command.hpp"
#include "commands/infer/command.hpp"
#include "commands/netrex/command.hpp"
#include "commands/perturb/command.hpp"
#include "commands/prior/command.hpp"
#include "commands/priorboost/command.hpp"
#include "commands/simulate/command.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {

std::vector<Command> make_all_commands() {
  return {
      make_infer_command(),    make_activity_command(),   make_check_command(),
      make_compare_command(),  make_explain_command(),    make_perturb_command(),
      make_prior_command(),    make_priorboost_command(), make_genie3_command(),
      make_netrex_command(),   make_export_command(),     make_evaluate_command(),
      make_simulate_command(),
  };
}

Command make_named_command(std::string_view name) {
  for (Command& command : make_all_commands()) {
    if (command.info.name == name) return std::move(command);
  }
  throw UsageError(fmt::format("there is no command '{}'", name));
}

}  // namespace regwire
