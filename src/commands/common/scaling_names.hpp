#pragma once

#include "core/enum_names.hpp"
#include "regwire/methods/scaling.hpp"

namespace regwire {

inline const EnumNames<Scaling> scaling_names{
    {Scaling::genes, "genes"}, {Scaling::samples, "samples"}, {Scaling::none, "none"}};

}  // namespace regwire
