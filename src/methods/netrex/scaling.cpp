#include "regwire/methods/scaling.hpp"

#include "numeric/linear_algebra.hpp"

namespace regwire {

Matrix scale_expression(Matrix expression, Scaling scaling) {
  if (scaling == Scaling::genes) standardise_rows(expression);
  if (scaling == Scaling::samples) {
    const Eigen::RowVectorXf minimum = expression.colwise().minCoeff();
    const Eigen::RowVectorXf range = expression.colwise().maxCoeff() - minimum;
    const Eigen::RowVectorXf divisor = (range.array() > 0).select(range, 1.0F);
    expression = (expression.rowwise() - minimum).array().rowwise() / divisor.array();
  }
  return expression;
}

}  // namespace regwire
