# The implementation that all generated functions share.

max_thread_count <- 1024
# The largest range in which a double represents every integer.
max_seed <- 2^53

# `frame` is the environment of the generated function, which contains its arguments.
call_command <- function(command_name, frame) {
  options <- .Call(cpp_describe_command, command_name)$options
  names(options) <- vapply(options, `[[`, "", "name")
  arguments <- lapply(options, get_argument, frame)
  execution <- list(
    output = if (is.null(frame$output)) "" else to_path("output", frame$output),
    overwrite = to_bool("overwrite", frame$overwrite),
    threads = to_integer("threads", frame$threads, 0, max_thread_count),
    seed = to_integer("seed", frame$seed, 0, max_seed),
    quiet = to_bool("quiet", frame$quiet),
    is_terminal = isatty(stderr())
  )

  arguments <- add_activities_of_result(arguments)
  expression <- NULL
  if (!is.null(arguments[["expression"]])) {
    selection <- resolve_matrix_selection(arguments, frame$assay)
    expression <- read_expression("expression", arguments[["expression"]], selection)
    arguments <- resolve_metadata_column(arguments, expression$data$sample_annotations)
    # A new run records the layer that was read, also if it is the object's default.
    arguments[["layer"]] <- if (is.null(arguments[["run"]])) expression$layer else selection$layer
    arguments[["expression"]] <- NULL
  }
  arguments <- Filter(Negate(is.null), arguments[names(arguments) %in% names(options)])
  values <- Map(convert_argument, options[names(arguments)], arguments)
  values[["expression"]] <- expression

  result <- make_result(.Call(cpp_run_command, command_name, values, execution))
  for (message in result$warnings) signal_warning(message)
  result
}

get_argument <- function(option, frame) {
  if (option$is_required && eval(call("missing", as.name(option$name)), frame)) {
    throw_usage_error("`%s` is required", option$name)
  }
  get(option$name, frame, inherits = FALSE)
}

convert_argument <- function(option, value) {
  name <- option$name
  switch(option$kind,
    bool = to_bool(name, value),
    int = to_integer(name, value),
    float = require_scalar(name, to_numbers(name, value)),
    floats = to_numbers(name, value),
    str = ,
    choice = require_scalar(name, to_strings(name, value)),
    names = to_strings(name, value),
    expression = read_expression(name, if (is_result(value)) value$activities else value),
    table = read_table(name, value),
    tables = read_tables(name, value),
    result = make_run_input(name, value)
  )
}

# An input is a file, or in-memory `data`, for which `path` is only a label for messages.
make_input <- function(path, data = NULL) {
  list(path = path, data = data)
}

make_run_input <- function(name, value) {
  if (is_result(value)) make_input(name, get_handle(value)) else make_input(to_path(name, value))
}

# A command that analyses a run reads the same assay and layer of an object as that run did.
resolve_matrix_selection <- function(arguments, assay) {
  selection <- list(assay = assay, layer = arguments[["layer"]], use_raw = arguments[["use_raw"]])
  run <- arguments[["run"]]
  if (is.null(run) || !is_container(arguments[["expression"]])) {
    return(selection)
  }
  settings <- read_run_settings(run)
  run_assay <- parse_assay_label(settings[["expression"]])
  if (!is.null(run_assay) && !is.null(assay) && !identical(assay, run_assay)) {
    throw_usage_error("`assay` (%s) conflicts with the run's (%s)", toString(assay), run_assay)
  }
  run_layer <- if (isTRUE(nzchar(settings[["layer"]]))) settings[["layer"]]
  selection$assay <- assay %||% run_assay
  selection$layer <- selection$layer %||% run_layer
  selection
}

# With sample metadata in the expression object, `groups` may be the name of one of its columns.
resolve_metadata_column <- function(arguments, metadata) {
  groups <- arguments[["groups"]]
  if (!is_path(groups) || !groups %in% names(metadata)) {
    return(arguments)
  }
  if ("column" %in% names(arguments)) {
    arguments[["column"]] <- arguments[["column"]] %||% groups
  }
  arguments[["groups"]] <- NULL
  arguments
}

# In `evaluate`, a result provides the default for `activities`, as a run directory does.
add_activities_of_result <- function(arguments) {
  if (is_result(arguments[["edges"]]) && !is.null(arguments[["perturbations"]])) {
    arguments[["activities"]] <- arguments[["activities"]] %||% arguments[["edges"]]
  }
  arguments
}
