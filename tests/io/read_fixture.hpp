#pragma once

#include <zlib.h>

#include <string>
#include <string_view>
#include <vector>

#include "regwire/core/errors.hpp"
#include "regwire/io/expression.hpp"
#include "support/scratch.hpp"

namespace regwire::testing {

/// Reads expression from temporary files or from memory with `options`.
class ExpressionFixture : public ::testing::Test {
 protected:
  Expression read_input(ExpressionInput input) {
    log = {};
    return read_expression(std::move(input), options, log, RunContext({.threads = 2}));
  }

  Expression read_text(std::string_view text) { return read_input(scratch.write("e.txt", text)); }

  void expect_error(std::string_view text, const std::string& message) {
    EXPECT_THAT([&] { read_text(text); }, fails_with<InputError>(message)) << text.substr(0, 200);
  }

  std::string compress_gzip(std::string_view text) {
    gzFile file = gzopen(scratch.path("compressed").c_str(), "wb");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
    return scratch.read("compressed");
  }

  /// Returns the genes x samples values in row-major order, however they are stored.
  static std::vector<float> get_values(const Expression& expression) {
    const Matrix matrix =
        expression.cell_source
            ? Matrix(read_all_cells(*expression.cell_source))
            : std::visit([](const auto& values) { return Matrix(values); }, expression.values);
    return {matrix.data(), matrix.data() + matrix.size()};
  }

  Scratch scratch;
  ExpressionReadOptions options;
  ReadLog log;
};

}  // namespace regwire::testing
