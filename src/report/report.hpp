#pragma once

#include "regwire/run/result.hpp"

namespace regwire {

/// Sets `conclusions/ID/{severity,title,text,tfs}` and `methods/{text,references}` in the record of
/// `result` and of its groups. Does nothing for a command without a report.
void record_interpretation(Result& result);

/// Adds `report.html` to the files of `result` and of its groups. Does nothing for a command
/// without a report.
void attach_report(Result& result);

}  // namespace regwire
