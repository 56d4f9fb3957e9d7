#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "io/write_formats.hpp"
#include "io/xml/xml_output.hpp"
#include "io/xml/zip_archive.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

std::string get_schema_uri(std::string_view path) {
  return fmt::format("http://schemas.openxmlformats.org/{}", path);
}

constexpr std::string_view spreadsheet_schema = "spreadsheetml/2006/main";
constexpr std::string_view relationship_schema = "officeDocument/2006/relationships";

/// Cell style 1 has number format 49, "Text", which keeps a name unchanged even after editing.
constexpr std::string_view style_definitions =
    R"(<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>)"
    R"(<fills count="2"><fill><patternFill patternType="none"/></fill>)"
    R"(<fill><patternFill patternType="gray125"/></fill></fills>)"
    R"(<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>)"
    R"(<cellXfs count="2"><xf xfId="0"/><xf xfId="0" numFmtId="49" applyNumberFormat="1"/></cellXfs>)"
    R"(<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>)";

/// Converts a zero-based index to a name such as "AB".
std::string to_column_letters(std::size_t column) {
  constexpr std::size_t letter_count = 26;
  const auto last_letter = static_cast<char>('A' + column % letter_count);
  return column < letter_count ? std::string(1, last_letter)
                               : to_column_letters(column / letter_count - 1) + last_letter;
}

/// Escapes sequences such as _x0041_, which Excel would decode to "A".
std::string escape_character_codes(std::string text) {
  constexpr std::size_t closing_offset = 6;
  for (std::size_t index = 0; (index = text.find("_x", index)) != std::string::npos; ++index) {
    if (index + closing_offset >= text.size() || text[index + closing_offset] != '_') continue;
    text.insert(index + 1, "x005F_");
    index += closing_offset;
  }
  return text;
}

/// @param row the index in `table`, or -1 for the header
void append_sheet_row(std::string& output, const Table& table, Index row) {
  const std::string row_number = std::to_string(row + 2);
  pugi::xml_document fragment;
  const pugi::xml_node element = append_element(fragment, "row", {{"r", row_number}});
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const Column& column = table.columns[index];
    const std::string reference = to_column_letters(index) + row_number;
    if (row < 0 || std::holds_alternative<TextColumn>(column.values)) {
      const pugi::xml_node cell =
          append_element(element, "c", {{"r", reference}, {"s", "1"}, {"t", "inlineStr"}});
      append_element(append_element(cell, "is"), "t", {{"xml:space", "preserve"}},
                     escape_character_codes(row < 0 ? column.name : column.text(row)));
    } else if (std::isfinite(column.number(row))) {
      append_element(append_element(element, "c", {{"r", reference}}), "v", {}, column.text(row));
    }
  }
  append_xml(output, fragment);
}

std::string format_worksheet(const WorkbookSheet& sheet) {
  const Table& table = *sheet.table;
  if (table.rows() > max_sheet_rows || std::ssize(table.columns) > max_sheet_columns) {
    throw InputError(
        fmt::format("the table {} exceeds the {} rows or {} columns of a spreadsheet; set "
                    "`max_edges`, or choose another format",
                    sheet.name, max_sheet_rows, max_sheet_columns));
  }
  std::string output = fmt::format(R"({}<worksheet xmlns="{}"><sheetData>)", xml_declaration,
                                   get_schema_uri(spreadsheet_schema));
  for (Index row = -1; row < table.rows(); ++row) append_sheet_row(output, table, row);
  output += "</sheetData></worksheet>";
  return output;
}

/// A small XML file of the package.
class PackagePart {
 public:
  PackagePart(const char* root_name, std::string_view schema)
      : root_(append_element(document_, root_name, {{"xmlns", get_schema_uri(schema)}})) {}

  [[nodiscard]] pugi::xml_node root() const { return root_; }

  [[nodiscard]] std::string to_string() const {
    std::string output = xml_declaration;
    append_xml(output, document_);
    return output;
  }

 private:
  pugi::xml_document document_;
  pugi::xml_node root_;
};

void add_content_type(const PackagePart& types, std::string_view path, std::string_view type) {
  append_element(
      types.root(), "Override",
      {{"PartName", fmt::format("/xl/{}", path)},
       {"ContentType",
        fmt::format("application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml", type)}});
}

std::string format_relationship_id(std::size_t id) { return fmt::format("rId{}", id); }

void add_relationship(const PackagePart& relationships, std::size_t id, std::string_view type,
                      const std::string& target) {
  append_element(relationships.root(), "Relationship",
                 {{"Id", format_relationship_id(id)},
                  {"Type", fmt::format("{}/{}", get_schema_uri(relationship_schema), type)},
                  {"Target", target}});
}

}  // namespace

std::string to_workbook(const std::vector<WorkbookSheet>& sheets) {
  const PackagePart types("Types", "package/2006/content-types");
  append_element(types.root(), "Default",
                 {{"Extension", "rels"},
                  {"ContentType", "application/vnd.openxmlformats-package.relationships+xml"}});
  append_element(types.root(), "Default",
                 {{"Extension", "xml"}, {"ContentType", "application/xml"}});
  add_content_type(types, "workbook.xml", "sheet.main");
  add_content_type(types, "styles.xml", "styles");

  const PackagePart package_relationships("Relationships", "package/2006/relationships");
  add_relationship(package_relationships, 1, "officeDocument", "xl/workbook.xml");
  const PackagePart relationships("Relationships", "package/2006/relationships");
  add_relationship(relationships, sheets.size() + 1, "styles", "styles.xml");

  const PackagePart workbook("workbook", spreadsheet_schema);
  workbook.root().append_attribute("xmlns:r") = get_schema_uri(relationship_schema).c_str();
  const pugi::xml_node sheet_list = append_element(workbook.root(), "sheets");
  std::vector<ZipEntry> worksheets;
  for (std::size_t id = 1; id <= sheets.size(); ++id) {
    const std::string path = fmt::format("worksheets/sheet{}.xml", id);
    add_content_type(types, path, "worksheet");
    add_relationship(relationships, id, "worksheet", path);
    append_element(sheet_list, "sheet",
                   {{"name", sheets[id - 1].name},
                    {"sheetId", std::to_string(id)},
                    {"r:id", format_relationship_id(id)}});
    worksheets.push_back({"xl/" + path, format_worksheet(sheets[id - 1])});
  }

  std::vector<ZipEntry> entries{
      {"[Content_Types].xml", types.to_string()},
      {"_rels/.rels", package_relationships.to_string()},
      {"xl/workbook.xml", workbook.to_string()},
      {"xl/_rels/workbook.xml.rels", relationships.to_string()},
      {"xl/styles.xml", fmt::format(R"({}<styleSheet xmlns="{}">{}</styleSheet>)", xml_declaration,
                                    get_schema_uri(spreadsheet_schema), style_definitions)}};
  entries.append_range(std::views::as_rvalue(worksheets));
  return create_zip_archive(entries);
}

}  // namespace regwire
