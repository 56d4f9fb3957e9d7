#include "report/report.hpp"

#include <algorithm>

#include "report/command_reports.hpp"
#include "report/page.hpp"
#include "report/page_data.hpp"
#include "report/report_data.hpp"

namespace regwire {

void record_interpretation(Result& result) {
  if (reporting::find_command_report(result.command) == nullptr) return;
  reporting::write_interpretation(result, result.record);
  std::ranges::for_each(result.groups, record_interpretation);
}

void attach_report(Result& result) {
  if (reporting::find_command_report(result.command) == nullptr) return;
  constexpr std::string_view placeholder = "/* DATA */";
  const std::string_view page_template = reporting::get_page_template();
  const std::size_t offset = page_template.find(placeholder);
  std::string page(page_template.substr(0, offset));
  reporting::append_page_data(page, reporting::build_report_data(result));
  page += page_template.substr(offset + placeholder.size());
  result.files["report.html"] = std::move(page);
  std::ranges::for_each(result.groups, attach_report);
}

}  // namespace regwire
