# Converts networks, sample metadata and name lists to the C++ library's table type.

# Labels as strings. A missing label is empty.
to_labels <- function(values) {
  labels <- as.character(values)
  labels[is.na(values)] <- ""
  labels
}

# Integer row names are treated as row numbers, which may have gaps after filtering.
has_row_labels <- function(frame) {
  is.character(attr(frame, "row.names"))
}

# A named list of numeric vectors and encoded text columns.
encode_table <- function(frame) {
  columns <- lapply(flatten_columns(frame), encode_column)
  stats::setNames(columns, to_labels(names(columns)))
}

# A matrix or a data frame inside a data frame becomes several columns.
flatten_columns <- function(frame) {
  is_nested <- vapply(frame, function(column) !is.null(dim(column)), NA)
  if (any(is_nested)) {
    columns <- lapply(frame, to_frame_argument)
    do.call(data.frame, c(columns, check.names = FALSE, row.names = list(NULL)))
  } else {
    frame
  }
}

to_frame_argument <- function(column) {
  if (is.null(dim(column))) I(column) else as.data.frame(unclass(column), optional = TRUE)
}

encode_column <- function(column) {
  if (is.numeric(column)) {
    return(if (is.integer(column) && !anyNA(column)) as.integer(column) else as.double(column))
  }
  labels <- to_labels(column)
  levels <- unique(labels)
  list(levels = levels, codes = match(labels, levels) - 1L)
}

# Also converts Bioconductor's DataFrame, without altering its column names.
to_data_frame <- function(table) {
  if (is.data.frame(table)) {
    return(as.data.frame(table))
  }
  if (inherits(table, "Matrix")) table <- as.matrix(table)
  # Bioconductor's method is registered for S3 dispatch too.
  as.data.frame(table, optional = TRUE)
}

# The table in the layout of a file: row labels, if any, become its first column.
convert_table <- function(name, value) {
  if (length(dim(value)) == 2) {
    frame <- to_data_frame(value)
    row_labels <- if (has_row_labels(frame)) list(encode_column(rownames(frame)))
    return(c(stats::setNames(row_labels, if (length(row_labels)) ""), encode_table(frame)))
  }
  if (is.list(value) && !is.null(names(value))) {
    return(encode_table(convert_regulons(value)))
  }
  if (!is.atomic(value) && !is.list(value)) {
    throw_usage_error("`%s` cannot be a %s; pass a path or a data frame", name, class(value)[1])
  }
  if (is.null(names(value))) {
    return(encode_table(list(name = to_labels(unlist(value)))))
  }
  encode_table(list(sample = names(value), group = unname(value)))
}

# Each element has the targets of one TF: gene names, or weights that are named by gene.
convert_regulons <- function(regulons) {
  is_weighted <- vapply(regulons, function(x) is.numeric(x) && !is.null(names(x)), NA)
  targets <- replace(regulons, is_weighted, lapply(regulons[is_weighted], names))
  edges <- list(
    source = rep(names(regulons), lengths(regulons)),
    target = unlist(lapply(targets, to_labels), use.names = FALSE)
  )
  if (any(is_weighted)) {
    regulons[!is_weighted] <- lapply(lengths(regulons[!is_weighted]), rep, x = 1)
    edges$weight <- unlist(regulons, use.names = FALSE)
  }
  edges
}

read_table <- function(name, value) {
  if (is_path(value)) {
    return(make_input(to_path(name, value)))
  }
  make_input(name, convert_table(name, if (is_result(value)) value$edges else value))
}

# An unnamed list or character vector is several inputs, and so is any list of tables.
read_tables <- function(name, value) {
  is_collection <- is.null(dim(value)) && (is.list(value) || is.character(value))
  is_input_list <- is_collection && (is.null(names(value)) || !any(vapply(value, is.atomic, NA)))
  inputs <- if (is_input_list) as.list(value) else list(value)
  labels <- if (length(inputs) == 1) name else paste0(name, seq_along(inputs))
  unname(Map(read_table, labels[seq_along(inputs)], inputs))
}
