#include "commands/common/pruning.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands/common/name_list.hpp"
#include "commands/common/name_lookup.hpp"
#include "core/indices.hpp"

namespace regwire {

void describe_pruning(PruningOptions& pruning, OptionList& options) {
  options.add("keep_tfs", pruning.keep_tfs, "TFs that have priority when NCA must drop some");
  options.add("strict", pruning.strict, "Also drop the targets of the TFs that NCA drops");
}

SelectionOptions make_selection_options(const Dataset& data, const PruningOptions& pruning) {
  return {.preferred_tfs = find_tfs(pruning.keep_tfs, data.tfs, "keep_tfs"),
          .is_strict = pruning.strict};
}

Index get_max_rank(Index column_count, Baseline baseline) {
  return column_count - (baseline == Baseline::mean ? 1 : 0);
}

std::string describe_violation(const Diagnosis& diagnosis, const Names& tfs) {
  using enum IdentifiabilityViolation;
  const std::string related = format_name_list(select_elements(tfs, diagnosis.related_tfs));
  switch (diagnosis.violation) {
    case none: break;
    case no_targets: return "has no target left";
    case identical: return fmt::format("has targets identical to those of {}", related);
    case nested: return fmt::format("has its targets nested in those of {}", related);
    case too_few_targets: return fmt::format("shares its few targets with {}", related);
    case masked: return fmt::format("has too few targets of its own outside those of {}", related);
    case masks_others:
      return fmt::format("would leave too few targets of their own to {}", related);
    case too_few_samples: return "is one TF more than the samples can tell apart";
    case too_many_regulators:
      return "would give a gene more regulators than the samples can tell apart";
  }
  return {};
}

void add_identifiability_columns(Table& regulators, const Identifiability& identifiability,
                                 const Names& tfs) {
  Names flags;
  Names reasons;
  Names confounded_lists;
  // A TF is not put in doubt by one with at most a tenth of its targets.
  constexpr std::size_t max_size_ratio = 10;
  auto confounded_indices = identifiability.list_confounded_tfs();
  for (int tf = 0; tf < std::ssize(tfs); ++tf) {
    const Diagnosis& diagnosis = identifiability.get_diagnosis(tf);
    flags.emplace_back(diagnosis.is_identifiable() ? "yes" : "no");
    reasons.push_back(describe_violation(diagnosis, tfs));
    std::erase_if(confounded_indices[tf], [&](int other_tf) {
      return max_size_ratio * identifiability.get_targets(other_tf).size() <=
             identifiability.get_targets(tf).size();
    });
    confounded_lists.push_back(
        fmt::to_string(fmt::join(select_elements(tfs, confounded_indices[tf]), "; ")));
  }
  regulators.add("identifiable", flags)
      .add("reason", reasons)
      .add("confounded_with", confounded_lists);
}

}  // namespace regwire
