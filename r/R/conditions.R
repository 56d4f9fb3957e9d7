# The C++ bindings call this function too.
throw_error <- function(class, message) {
  stop(errorCondition(message, class = unique(c(class, "regwire_error"))))
}

throw_usage_error <- function(format, ...) {
  throw_error("regwire_usage_error", sprintf(format, ...))
}

throw_input_error <- function(format, ...) {
  throw_error("regwire_input_error", sprintf(format, ...))
}

signal_warning <- function(message) {
  warning(warningCondition(message, class = "regwire_warning"))
}

`%||%` <- function(value, default) {
  if (is.null(value)) default else value
}
