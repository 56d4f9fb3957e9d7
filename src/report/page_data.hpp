#pragma once

#include <string>

#include "report/report_data.hpp"

namespace regwire::reporting {

/// Appends the JSON array that `page/core/data.js` decodes: the record, the other fields of `data`,
/// and a Base64 buffer of the numbers in its tables and matrices. The text contains no '<', so no
/// name can close its script element.
void append_page_data(std::string& page, const ReportData& data);

/// Returns the number of bytes that one row of `table` adds to that text, rounded up.
[[nodiscard]] Index count_encoded_row_bytes(const Table& table);

}  // namespace regwire::reporting
