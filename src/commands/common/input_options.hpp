#pragma once

#include <string>

#include "regwire/preprocess/input_options.hpp"
#include "run/options.hpp"

namespace regwire {

/// The origin of a command's TFs, which decides whether it has `prior`, `tfs` or neither.
enum class RegulatorSource { prior, list, none };

/// Adds the options of `input`, except `by`.
void describe_inputs(InputOptions& input, RegulatorSource regulators, OptionList& options);

/// Adds the options that override how a network is read.
/// @param input the option that names the network, such as "gold"
void describe_network_format(NetworkReadOptions& format, const std::string& input,
                             OptionList& options);

}  // namespace regwire
