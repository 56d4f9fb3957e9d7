#include "io/xml/xml_output.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>

#include "io/messages.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

const char* validate_xml_text(const std::string& text) {
  const auto is_forbidden = [](unsigned char c) {
    return c < ' ' && c != '\t' && c != '\n' && c != '\r';
  };
  if (std::ranges::none_of(text, is_forbidden)) return text.c_str();
  throw InputError(fmt::format("the name {} has a control character, which XML does not allow",
                               quote_for_message(text)));
}

class StringWriter : public pugi::xml_writer {
 public:
  explicit StringWriter(std::string& output) : output_(output) {}

  void write(const void* data, std::size_t size) override {
    // pugixml leaves a CR in element text unescaped, and a parser would normalise it to LF.
    for (const char c : std::string_view(static_cast<const char*>(data), size)) {
      if (c == '\r') {
        output_ += "&#13;";
      } else {
        output_ += c;
      }
    }
  }

 private:
  std::string& output_;
};

}  // namespace

pugi::xml_node append_element(pugi::xml_node parent, const char* name, XmlAttributes attributes,
                              const std::string& text) {
  pugi::xml_node element = parent.append_child(name);
  bool has_succeeded = !element.empty();
  for (const auto& [key, value] : attributes) {
    has_succeeded &= element.append_attribute(key).set_value(validate_xml_text(value));
  }
  if (!text.empty()) has_succeeded &= element.text().set(validate_xml_text(text));
  if (!has_succeeded) throw std::bad_alloc();
  return element;
}

void append_xml(std::string& output, pugi::xml_node node) {
  StringWriter writer(output);
  node.print(writer, "", pugi::format_raw, pugi::encoding_utf8);
}

}  // namespace regwire
