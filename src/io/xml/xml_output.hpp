#pragma once

#include <initializer_list>
#include <string>
#include <utility>

#include <pugixml.hpp>

namespace regwire {

inline constexpr const char* xml_declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

using XmlAttributes = std::initializer_list<std::pair<const char*, std::string>>;

/// Appends the element `name` to `parent`, with `text` as its content unless that is empty.
/// @throws InputError if a value has a control character, which XML 1.0 does not allow
pugi::xml_node append_element(pugi::xml_node parent, const char* name,
                              XmlAttributes attributes = {}, const std::string& text = {});

/// Appends the serialised `node` to `output` on one line. Large documents are serialised one child
/// at a time, since their tree would take several times the memory of their text.
void append_xml(std::string& output, pugi::xml_node node);

}  // namespace regwire
