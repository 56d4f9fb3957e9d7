#pragma once

#include "regwire/run/result.hpp"
#include "report/methods_paragraph.hpp"

namespace regwire::reporting {

// Each function describes how its command computed `result`, from the recorded settings.

void write_infer_methods(const Result& result, MethodsParagraph& paragraph);
void write_netrex_methods(const Result& result, MethodsParagraph& paragraph);
void write_activity_methods(const Result& result, MethodsParagraph& paragraph);
void write_compare_methods(const Result& result, MethodsParagraph& paragraph);
void write_perturb_methods(const Result& result, MethodsParagraph& paragraph);
void write_prior_methods(const Result& result, MethodsParagraph& paragraph);
void write_priorboost_methods(const Result& result, MethodsParagraph& paragraph);
void write_evaluate_methods(const Result& result, MethodsParagraph& paragraph);

}  // namespace regwire::reporting
