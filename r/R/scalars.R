# Validates scalar arguments, and converts them to the types that the C++ options have.

format_value <- function(value) {
  if (is.atomic(value) && length(value) <= 3) deparse1(value) else paste("a", class(value)[1])
}

is_path <- function(value) {
  is.character(value) && length(value) == 1 && is.null(names(value)) && !is.na(value)
}

to_path <- function(name, value) {
  if (!is_path(value)) {
    throw_usage_error("`%s` (%s) must be a path", name, format_value(value))
  }
  path.expand(value)
}

to_bool <- function(name, value) {
  if (!isTRUE(value) && !isFALSE(value)) {
    throw_usage_error("`%s` (%s) must be TRUE or FALSE", name, format_value(value))
  }
  isTRUE(value)
}

to_numbers <- function(name, value) {
  if (!is.numeric(value) || anyNA(value)) {
    throw_usage_error("`%s` (%s) must be numeric, without NA", name, format_value(value))
  }
  as.double(value)
}

to_strings <- function(name, value) {
  if (!is.atomic(value) || anyNA(value)) {
    throw_usage_error("`%s` (%s) must be text, without NA", name, format_value(value))
  }
  as.character(value)
}

require_scalar <- function(name, value) {
  if (length(value) != 1) {
    throw_usage_error("`%s` (%s) must have length 1", name, format_value(value))
  }
  value
}

# The result is a double, since a seed may exceed R's integers.
to_integer <- function(name, value, min_value = -max_value, max_value = .Machine$integer.max) {
  number <- require_scalar(name, to_numbers(name, value))
  if (number != round(number) || number < min_value || number > max_value) {
    throw_usage_error(
      "`%s` (%s) must be an integer in [%.0f, %.0f]", name, number, min_value, max_value
    )
  }
  number
}
