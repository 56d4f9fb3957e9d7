#pragma once

// The whole public interface.

#include "regwire/core/errors.hpp"
#include "regwire/preprocess/preprocess.hpp"
#include "regwire/workflow/commands/activity.hpp"
#include "regwire/workflow/commands/check.hpp"
#include "regwire/workflow/commands/compare.hpp"
#include "regwire/workflow/commands/evaluate.hpp"
#include "regwire/workflow/commands/explain.hpp"
#include "regwire/workflow/commands/export.hpp"
#include "regwire/workflow/commands/genie3.hpp"
#include "regwire/workflow/commands/infer.hpp"
#include "regwire/workflow/commands/netrex.hpp"
#include "regwire/workflow/commands/perturb.hpp"
#include "regwire/workflow/commands/priorboost.hpp"
#include "regwire/workflow/commands/simulate.hpp"
#include "regwire/workflow/run_folder.hpp"
