#pragma once

#include "core/enum_names.hpp"
#include "regwire/workflow/commands/netrex.hpp"

namespace regwire {

inline const EnumNames<NetrexSolver> netrex_solver_names{{NetrexSolver::block, "block"},
                                                         {NetrexSolver::palm, "palm"}};
inline const EnumNames<TuningScore> tuning_score_names{{TuningScore::aupr, "aupr"},
                                                       {TuningScore::f, "f"}};

inline constexpr const char* original_matrix_file = "NetREX_PredictedNetwork.tsv";
inline constexpr const char* original_list_file = "NetREX_PredictedEdgeList.txt";

/// Writes the tables, files, metrics and summary of `network` to `result`.
void add_netrex_outputs(const Dataset& data, const NetrexRequest& request, NetrexResult network,
                        Result& result, const RunContext& run);

/// Writes the two output files of the original program to `result`.
void add_original_files(const Dataset& data, const std::vector<ConsensusEdge>& edges,
                        Result& result);

}  // namespace regwire
