// Converts R objects, in the forms that R/expression.R and R/tables.R produce, to option values.

#include "runner/borrowed_cells.hpp"

#include "bindings.h"

namespace regwire {
namespace {

Names to_names(SEXP strings) {
  const R_xlen_t count = Rf_xlength(strings);
  std::vector<const char*> pointers(count);
  cpp11::unwind_protect([&] {
    for (R_xlen_t index = 0; index < count; ++index) {
      pointers[index] = Rf_translateCharUTF8(STRING_ELT(strings, index));
    }
  });
  return {pointers.begin(), pointers.end()};
}

/// `column` is an integer vector without NA, a double vector, or list(levels, zero-based codes).
ColumnValues to_column_values(SEXP column) {
  if (TYPEOF(column) == INTSXP) {
    const int* values = cpp11::safe[INTEGER_RO](column);
    return std::vector<std::int64_t>(values, values + Rf_xlength(column));
  }
  if (TYPEOF(column) == REALSXP) return cpp11::as_cpp<std::vector<double>>(column);
  const cpp11::list text(column);
  return TextColumn{to_names(text["levels"]), cpp11::as_cpp<std::vector<int>>(text["codes"])};
}

Table to_table(SEXP columns) {
  Table table;
  const Names names = to_names(Rf_getAttrib(columns, R_NamesSymbol));
  for (Index index = 0; index < std::ssize(names); ++index) {
    table.add(names[index], to_column_values(VECTOR_ELT(columns, index)));
  }
  return table;
}

Matrix to_dense_matrix(SEXP values) {
  Matrix matrix(Rf_nrows(values), Rf_ncols(values));
  if (TYPEOF(values) == REALSXP) {
    copy_transposed(cpp11::safe[REAL_RO](values), matrix.rows(), matrix.cols(), matrix.data(),
                    [](double value) { return static_cast<float>(value); });
  } else {
    constexpr float missing = std::numeric_limits<float>::quiet_NaN();
    copy_transposed(
        cpp11::safe[INTEGER_RO](values), matrix.rows(), matrix.cols(), matrix.data(),
        [](int value) { return value == NA_INTEGER ? missing : static_cast<float>(value); });
  }
  return matrix;
}

/// `slots` has the slots `i`, `p` and `x` of a dgCMatrix, which R keeps alive during the call.
std::shared_ptr<const CellSource> borrow_sparse_matrix(const cpp11::list& slots, Index row_count) {
  const auto view_slot = [&](const char* name, const auto& get_data) {
    const SEXP slot = slots[name];
    return std::span(get_data(slot), Rf_xlength(slot));
  };
  return std::make_shared<BorrowedCells<int, double>>(
      row_count, view_slot("p", cpp11::safe[INTEGER_RO]), view_slot("i", cpp11::safe[INTEGER_RO]),
      view_slot("x", cpp11::safe[REAL_RO]), nullptr);
}

Expression to_expression(const cpp11::list& source) {
  Expression expression;
  expression.genes = to_names(source["genes"]);
  expression.samples = to_names(source["samples"]);
  expression.orientation_known = cpp11::as_cpp<bool>(source["is_orientation_known"]);
  expression.gene_annotations = to_table(source["gene_annotations"]);
  expression.sample_annotations = to_table(source["sample_annotations"]);
  const SEXP values = source["values"];
  if (TYPEOF(values) == VECSXP) {
    expression.cell_source = borrow_sparse_matrix(values, std::ssize(expression.genes));
  } else {
    expression.values = to_dense_matrix(values);
  }
  return expression;
}

struct OptionSetter {
  const Option& option;
  SEXP value;

  template <typename Field>
  void operator()(Field* field) const {
    *field = cpp11::as_cpp<Field>(value);
  }

  template <typename Number>
  void operator()(std::optional<Number>* field) const {
    *field = cpp11::as_cpp<Number>(value);
  }

  void operator()(Names* field) const { *field = to_names(value); }

  void operator()(const Choice& choice) const {
    choice.set_name(option.name, cpp11::as_cpp<std::string>(value));
  }

  /// `value` is list(path, data). With data, the path is only a label for messages.
  template <typename Data>
  void operator()(Input<Data>* input) const {
    const cpp11::list source(value);
    input->path = cpp11::as_cpp<std::string>(source["path"]);
    const SEXP data = source["data"];
    if (Rf_isNull(data)) return;
    if constexpr (std::is_same_v<Data, Result>) {
      input->data = get_result(data);
    } else if constexpr (std::is_same_v<Data, Table>) {
      input->data = std::make_shared<Table>(to_table(data));
    } else {
      input->data = std::make_shared<Expression>(to_expression(data));
    }
  }

  void operator()(std::vector<TableInput>* inputs) const {
    for (const SEXP item : cpp11::list(value)) OptionSetter{option, item}(&inputs->emplace_back());
  }
};

}  // namespace

void set_option(const Option& option, SEXP value) {
  std::visit(OptionSetter{option, value}, option.field);
}

}  // namespace regwire
