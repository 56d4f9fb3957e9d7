# A result is a locked environment whose tables and matrices are converted when they are first read.

make_result <- function(handle) {
  # An environment is serialised once, however many promises refer to it.
  state <- list2env(list(handle = handle), parent = emptyenv())
  contents <- .Call(cpp_describe_handle, handle)
  record <- nest_record(contents$record)
  fields <- record[setdiff(names(record), c(contents$tables, contents$matrices))]
  result <- list2env(fields, parent = emptyenv())
  result$record <- record
  result$groups <- lapply(contents$groups, make_result)
  for (name in contents$tables) bind_lazily(result, name, read_result_table, state, name)
  for (name in contents$matrices) bind_lazily(result, name, read_result_matrix, state, name)
  bind_lazily(result, "files", read_result_files, state, contents$files)
  attr(result, "state") <- state
  class(result) <- "regwire_result"
  lockEnvironment(result, bindings = TRUE)
  result
}

bind_lazily <- function(result, name, read_value, state, key) {
  # Unforced arguments would keep the caller's frame alive, and `key` would change with its loop.
  list(read_value, state, key)
  delayedAssign(name, read_value(state$handle, key), assign.env = result)
}

read_result_table <- function(handle, name) {
  list2DF(.Call(cpp_get_table, handle, name))
}

read_result_matrix <- function(handle, name) {
  .Call(cpp_get_matrix, handle, name)
}

read_result_files <- function(handle, file_names) {
  sapply(file_names, simplify = FALSE, function(name) {
    bytes <- .Call(cpp_get_file, handle, name)
    if (any(bytes == 0)) bytes else `Encoding<-`(rawToChar(bytes), "UTF-8")
  })
}

# Converts keys such as "settings/layer" to nested lists, as in run.json.
nest_record <- function(entries) {
  heads <- sub("/.*", "", names(entries))
  sapply(unique(heads), simplify = FALSE, function(head) {
    members <- entries[heads == head]
    if (head %in% names(members)) {
      return(members[[head]])
    }
    nest_record(stats::setNames(members, substring(names(members), nchar(head) + 2)))
  })
}

is_result <- function(value) {
  inherits(value, "regwire_result")
}

get_handle <- function(result) {
  if (!is_result(result)) {
    throw_usage_error("`result` must be a result of regwire, not a %s", class(result)[1])
  }
  attr(result, "state")$handle
}

read_run_settings <- function(run) {
  if (is_result(run)) {
    return(run$record[["settings"]])
  }
  nest_record(.Call(cpp_read_metadata, to_path("run", run)))[["settings"]]
}

load_run <- function(directory) {
  make_result(.Call(cpp_load_handle, to_path("directory", directory)))
}

save_run <- function(result, output, overwrite = FALSE) {
  path <- to_path("output", output)
  .Call(cpp_save_handle, get_handle(result), path, to_bool("overwrite", overwrite))
  invisible(result)
}

print.regwire_result <- function(x, ...) {
  contents <- .Call(cpp_describe_handle, get_handle(x))
  sections <- list(Tables = contents$tables, Matrices = contents$matrices,
                   Files = contents$files, Groups = names(x$groups))
  sections <- Filter(length, sections)
  writeLines(c(
    sprintf("<regwire result of %s>", x$command), x$summary,
    sprintf("%s: %s", names(sections), vapply(sections, toString, ""))
  ))
  invisible(x)
}
