#pragma once

#include <initializer_list>
#include <set>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "regwire/io/table.hpp"
#include "report/papers.hpp"

namespace regwire::reporting {

/// Accumulates the sentences of a methods paragraph and the papers that they cite.
class MethodsParagraph {
 public:
  template <typename... Arguments>
  void add_sentence(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    if (!text_.empty()) text_ += ' ';
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...);
  }

  /// Adds `cited_papers` to the references, and returns their citation in parentheses.
  [[nodiscard]] std::string cite_papers(std::initializer_list<Paper> cited_papers) {
    std::string citation;
    for (const Paper& paper : cited_papers) {
      references_.emplace(paper.reference);
      citation += citation.empty() ? "(" : "; ";
      citation += paper.citation;
    }
    return citation + ")";
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  /// In alphabetical order.
  [[nodiscard]] Names get_references() const { return {references_.begin(), references_.end()}; }

 private:
  std::string text_;
  std::set<std::string> references_;
};

}  // namespace regwire::reporting
