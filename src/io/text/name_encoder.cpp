#include "io/text/name_encoder.hpp"

#include <utility>

namespace regwire {

void NameEncoder::insert_slot(int code) {
  const HashedName name(names_[code]);
  std::size_t index = get_home_index(name);
  while (slots_[index].code >= 0) index = (index + 1) & (slots_.size() - 1);
  slots_[index] = {name.head, name.tail, static_cast<std::uint32_t>(name.text.size()), code};
}

int NameEncoder::add_name(std::string name) {
  const auto code = static_cast<int>(names_.size());
  names_.push_back(std::move(name));
  if (3 * names_.size() > slots_.size()) {
    slots_.assign(std::size_t{1} << ++index_bits_, Slot{});
    for (int previous_code = 0; previous_code < code; ++previous_code) insert_slot(previous_code);
  }
  insert_slot(code);
  return code;
}

int NameEncoder::encode_name(std::string_view name) {
  const int code = find_code(HashedName(name));
  return code >= 0 ? code : add_name(std::string(name));
}

Names NameEncoder::release_names() { return std::exchange(*this, {}).names_; }

}  // namespace regwire
