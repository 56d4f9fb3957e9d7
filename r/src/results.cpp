// Converts results to R objects.

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>

#include "bindings.h"
#include "run/serialization.hpp"

// This header needs the declarations of R's API, which bindings.h includes.
#include <R_ext/Altrep.h>

namespace regwire {
namespace {

using ResultPointer = cpp11::external_pointer<std::shared_ptr<Result>>;

// A handle is an empty raw vector whose ALTREP data is an external pointer. A plain external
// pointer would be null after `readRDS`; ALTREP lets the class define its own serialisation.
R_altrep_class_t handle_class;

R_xlen_t get_handle_length(SEXP /*handle*/) { return 0; }

void* get_handle_data(SEXP /*handle*/, Rboolean /*is_writable*/) {
  static Rbyte placeholder = 0;
  return &placeholder;
}

SEXP duplicate_handle(SEXP handle, Rboolean /*is_deep*/) {
  return R_new_altrep(handle_class, R_altrep_data1(handle), R_NilValue);
}

SEXP serialize_handle(SEXP handle) {
  BEGIN_CPP11
  return to_raw_vector(serialize(*get_result(handle)));
  END_CPP11
}

SEXP deserialize_handle(SEXP /*class_info*/, SEXP state) {
  BEGIN_CPP11
  const std::string_view bytes(reinterpret_cast<const char*>(RAW(state)), Rf_xlength(state));
  return make_handle(std::make_shared<Result>(deserialize_result(bytes)));
  END_CPP11
}

double to_r_number(double value) { return std::isnan(value) ? NA_REAL : value; }

template <typename Number>
cpp11::sexp to_numeric_vector(std::span<const Number> values) {
  const auto size = static_cast<R_xlen_t>(values.size());
  if constexpr (std::is_integral_v<Number>) {
    // The minimum of int is NA in R.
    constexpr Number limit = std::numeric_limits<int>::max();
    if (std::ranges::all_of(values,
                            [](Number value) { return -limit <= value && value <= limit; })) {
      cpp11::sexp integers = cpp11::safe[Rf_allocVector](INTSXP, size);
      std::ranges::copy(values, INTEGER(integers));
      return integers;
    }
  }
  cpp11::sexp doubles = cpp11::safe[Rf_allocVector](REALSXP, size);
  std::ranges::transform(values, REAL(doubles), to_r_number);
  return doubles;
}

struct VectorConverter {
  cpp11::sexp operator()(std::monostate /*value*/) const { return R_NilValue; }
  cpp11::sexp operator()(bool value) const { return cpp11::as_sexp(value); }
  cpp11::sexp operator()(double value) const { return cpp11::as_sexp(to_r_number(value)); }
  cpp11::sexp operator()(std::int64_t value) const { return (*this)(std::vector{value}); }
  cpp11::sexp operator()(const std::string& text) const { return to_r(Names{text}); }
  cpp11::sexp operator()(const Names& texts) const { return to_r(texts); }

  template <typename Number>
  cpp11::sexp operator()(const std::vector<Number>& values) const {
    return to_numeric_vector(std::span(values));
  }

  cpp11::sexp operator()(const TextColumn& column) const {
    const cpp11::sexp levels = to_r(column.levels);
    cpp11::sexp texts = cpp11::safe[Rf_allocVector](STRSXP, std::ssize(column.codes));
    for (R_xlen_t row = 0; row < std::ssize(column.codes); ++row) {
      SET_STRING_ELT(texts, row, STRING_ELT(levels, column.codes[row]));
    }
    return texts;
  }
};

/// The named list of `convert(entry)` over `entries`, named by `get_name(entry)`.
template <typename Entries, typename GetName, typename Convert>
cpp11::sexp make_named_list(Entries&& entries, const GetName& get_name, const Convert& convert) {
  cpp11::sexp list = cpp11::safe[Rf_allocVector](VECSXP, std::ssize(entries));
  Names names;
  for (auto& entry : entries) {
    SET_VECTOR_ELT(list, std::ssize(names), convert(entry));
    names.push_back(std::invoke(get_name, entry));
  }
  cpp11::safe[Rf_setAttrib](list, R_NamesSymbol, to_r(names));
  return list;
}

template <typename Map>
cpp11::sexp list_keys(const Map& map) {
  return to_r(std::ranges::to<Names>(std::views::keys(map)));
}

}  // namespace

void register_handle_class(DllInfo* library) {
  handle_class = R_make_altraw_class("result_handle", "regwire", library);
  R_set_altrep_Length_method(handle_class, get_handle_length);
  R_set_altrep_Duplicate_method(handle_class, duplicate_handle);
  R_set_altrep_Serialized_state_method(handle_class, serialize_handle);
  R_set_altrep_Unserialize_method(handle_class, deserialize_handle);
  R_set_altvec_Dataptr_method(handle_class, get_handle_data);
}

cpp11::sexp make_handle(std::shared_ptr<Result> result) {
  const ResultPointer pointer(new std::shared_ptr<Result>(std::move(result)));
  return cpp11::safe[R_new_altrep](handle_class, pointer, R_NilValue);
}

const std::shared_ptr<Result>& get_result(SEXP handle) {
  if (!R_altrep_inherits(handle, handle_class)) {
    throw UsageError("the result was saved with serialisation version 2, which omits its data");
  }
  return *static_cast<std::shared_ptr<Result>*>(R_ExternalPtrAddr(R_altrep_data1(handle)));
}

cpp11::sexp to_r(const Names& texts) {
  cpp11::sexp strings = cpp11::safe[Rf_allocVector](STRSXP, std::ssize(texts));
  cpp11::unwind_protect([&] {
    for (R_xlen_t index = 0; index < std::ssize(texts); ++index) {
      SET_STRING_ELT(strings, index, Rf_mkCharCE(texts[index].c_str(), CE_UTF8));
    }
  });
  return strings;
}

cpp11::sexp to_r(const Record::Value& value) { return std::visit(VectorConverter{}, value); }

cpp11::sexp to_r(const Record& record) {
  return make_named_list(record.entries(), &Record::Entry::first,
                         [](const Record::Entry& entry) { return to_r(entry.second); });
}

cpp11::sexp to_r(const Table& table) {
  return make_named_list(table.columns, &Column::name, [](const Column& column) {
    return std::visit(VectorConverter{}, column.values);
  });
}

cpp11::sexp to_r(const LabelledMatrix& matrix) {
  const Matrix& values = matrix.values;
  cpp11::sexp copy = cpp11::safe[Rf_allocMatrix](REALSXP, values.rows(), values.cols());
  copy_transposed(values.data(), values.cols(), values.rows(), REAL(copy), to_r_number);
  const cpp11::writable::list names({to_r(matrix.rows), to_r(matrix.columns)});
  cpp11::safe[Rf_setAttrib](copy, R_DimNamesSymbol, names);
  return copy;
}

cpp11::sexp to_raw_vector(const std::string& bytes) {
  cpp11::sexp raw = cpp11::safe[Rf_allocVector](RAWSXP, std::ssize(bytes));
  std::ranges::copy(bytes, RAW(raw));
  return raw;
}

cpp11::sexp describe_result(const std::shared_ptr<Result>& result) {
  using namespace cpp11::literals;
  const cpp11::sexp record = to_r(result->make_full_record());
  const cpp11::sexp groups = make_named_list(
      result->groups, &Result::group, [&](Result& group) { return make_handle({result, &group}); });
  return static_cast<SEXP>(cpp11::writable::list(
      {"tables"_nm = list_keys(result->tables), "matrices"_nm = list_keys(result->matrices),
       "files"_nm = list_keys(result->files), "groups"_nm = groups, "record"_nm = record}));
}

}  // namespace regwire
