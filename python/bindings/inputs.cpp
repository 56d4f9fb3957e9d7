#include "bindings.hpp"
#include "runner/borrowed_cells.hpp"
#include "runner/run_identity.hpp"

namespace regwire {
namespace {

template <typename Number>
using NumberArray = nb::ndarray<const Number, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <typename Number>
std::vector<Number> to_vector(const NumberArray<Number>& numbers) {
  return {numbers.data(), numbers.data() + numbers.size()};
}

template <typename Number>
void add_numbers(Table& table, std::string name, const NumberArray<Number>& values) {
  table.add(std::move(name), to_vector(values));
}

void add_text(Table& table, std::string name, Names levels, const NumberArray<int>& codes) {
  table.add(std::move(name), TextColumn{std::move(levels), to_vector(codes)});
}

nb::object allocate_dense(Expression& expression) {
  auto& values = expression.values.emplace<Matrix>(std::ssize(expression.genes),
                                                   std::ssize(expression.samples));
  return make_array_view(values.data(), values.size(), nb::find(expression));
}

/// Makes `expression` read the arrays of a CSR matrix of samples x genes, and keep them alive.
/// Returns false if the matrix has duplicate entries, which the caller must sum first.
template <typename Integer, typename Value>
bool borrow_sparse(Expression& expression, const NumberArray<Integer>& starts,
                   const NumberArray<Integer>& rows, const NumberArray<Value>& values) {
  const auto to_span = [](const auto& array) { return std::span(array.data(), array.size()); };
  const std::tuple arrays(starts, rows, values);
  const auto cells = std::make_shared<BorrowedCells<Integer, Value>>(
      std::ssize(expression.genes), to_span(starts), to_span(rows), to_span(values),
      std::make_shared<decltype(arrays)>(arrays));
  expression.cell_source = cells;
  return !cells->has_repeated_rows();
}

template <typename... Values>
void bind_sparse_overloads(nb::class_<Expression>& expression_class) {
  (expression_class.def("borrow_sparse", borrow_sparse<std::int32_t, Values>), ...);
  (expression_class.def("borrow_sparse", borrow_sparse<std::int64_t, Values>), ...);
}

}  // namespace

void bind_inputs(nb::module_& module) {
  nb::class_<Table>(module, "Table")
      .def(nb::init<>())
      .def("add_text", add_text)
      .def("add_floats", add_numbers<float>)
      .def("add_doubles", add_numbers<double>)
      .def("add_integers", add_numbers<std::int64_t>);

  // NumPy writes into the allocated storage, so any dtype and memory layout takes one copy.
  nb::class_<Expression> expression_class(module, "Expression");
  expression_class.def(nb::init<>())
      .def_rw("genes", &Expression::genes)
      .def_rw("samples", &Expression::samples)
      .def_rw("index_name", &Expression::index_name)
      .def_rw("is_orientation_known", &Expression::orientation_known)
      .def_rw("gene_annotations", &Expression::gene_annotations)
      .def_rw("sample_annotations", &Expression::sample_annotations)
      .def("allocate_dense", allocate_dense,
           nb::sig("def allocate_dense(self) -> numpy.typing.NDArray[numpy.float32]"));
  bind_sparse_overloads<float, double, std::int32_t, std::int64_t>(expression_class);

  module.def("list_input_files", list_regular_input_files);
}

}  // namespace regwire
