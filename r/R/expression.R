# Extracts the matrix and the annotations from each supported class of expression object.

assay_label_prefix <- "assay "

# The label of an assay is stored in the run's settings, from which later commands recover it.
make_assay_label <- function(assay) {
  paste0(assay_label_prefix, assay)
}

parse_assay_label <- function(label) {
  if (isTRUE(startsWith(label, assay_label_prefix))) substring(label, nchar(assay_label_prefix) + 1)
}

# True for the classes that contain several matrices.
is_container <- function(value) {
  isS4(value) && (methods::is(value, "Seurat") || methods::is(value, "SummarizedExperiment"))
}

# Returns an input, with the `layer` to record. `selection` has `assay`, `layer` and `use_raw`.
read_expression <- function(name, value, selection = list()) {
  if (!is_container(value) && !is.null(selection$assay)) {
    throw_usage_error("`assay` requires a Seurat object or a SummarizedExperiment as `%s`", name)
  }
  if (is_path(value)) {
    return(c(make_input(to_path(name, value)), layer = selection$layer))
  }
  if (isTRUE(selection$use_raw)) {
    throw_usage_error("`use_raw` requires an h5ad file; for an object, set `assay` or `layer`")
  }
  if (is_container(value)) {
    read_container <- if (methods::is(value, "Seurat")) read_seurat else read_summarized_experiment
    return(read_container(value, selection$assay, selection$layer))
  }
  if (!is.null(selection$layer)) {
    throw_usage_error("`layer` requires a Seurat object, a SummarizedExperiment or a file")
  }
  make_input(name, convert_edger_or_limma(value) %||% convert_expression(name, value))
}

# Returns NULL unless `value` has one of the classes of edgeR or limma.
convert_edger_or_limma <- function(value) {
  if (inherits(value, "DGEList")) {
    make_expression(value$counts, TRUE, value$samples, value$genes)
  } else if (inherits(value, "EList")) {
    make_expression(value$E, TRUE, value$targets, value$genes)
  } else if (inherits(value, "MArrayLM")) {
    is_contrast <- to_axis_labels(value$coefficients, 2) != "(Intercept)"
    make_expression(value$coefficients[, is_contrast, drop = FALSE], TRUE, NULL, value$genes)
  } else if (inherits(value, c("DGEExact", "DGELRT", "TopTags"))) {
    convert_frame(if (is.null(value$genes)) value$table else cbind(value$genes, value$table))
  }
}

is_named_numeric_vector <- function(value) {
  is.numeric(value) && is.null(dim(value)) && !is.null(names(value))
}

convert_expression <- function(name, value) {
  if (is.data.frame(value) || inherits(value, "DataFrame")) {
    return(convert_frame(to_data_frame(value)))
  }
  if (is_named_numeric_vector(value)) {
    return(make_expression(as.matrix(value), TRUE))
  }
  if (length(dim(value)) != 2 || is.character(value) || is.list(value)) {
    throw_usage_error("`%s` cannot be a %s of type %s; see help(\"regwire-inputs\")",
                      name, class(value)[1], typeof(value))
  }
  make_expression(value, FALSE)
}

# The C++ library detects the gene axis and the roles of the columns, as it does in a file.
convert_frame <- function(frame) {
  is_numeric <- vapply(frame, is.numeric, NA)
  has_automatic_row_names <- .row_names_info(frame) <= 0
  # Without row names, the first column may have integer ids, which single precision would round.
  if (all(is_numeric) && !has_automatic_row_names) {
    return(make_expression(as.matrix(frame), FALSE))
  }
  expression <- make_expression(matrix(0, 0, 0), FALSE, NULL, frame)
  has_row_numbers <- has_automatic_row_names || (!has_row_labels(frame) && !is_numeric[1])
  if (!has_row_numbers) expression$genes <- to_labels(rownames(frame))
  expression
}

make_expression <- function(values, is_orientation_known, sample_table = NULL, gene_table = NULL) {
  list(
    values = encode_matrix(values),
    genes = to_axis_labels(values, 1),
    samples = to_axis_labels(values, 2),
    is_orientation_known = is_orientation_known,
    sample_annotations = encode_table(to_data_frame(sample_table)),
    gene_annotations = encode_table(to_data_frame(gene_table))
  )
}

to_axis_labels <- function(values, axis) {
  to_labels(dimnames(values)[[axis]] %||% character(dim(values)[axis]))
}

# A numeric matrix, or the slots of a dgCMatrix. Neither is copied.
encode_matrix <- function(values) {
  if (inherits(values, "denseMatrix")) values <- as.matrix(values)
  if (is.matrix(values)) {
    return(if (is.numeric(values)) values else values + 0)
  }
  if (inherits(values, "Matrix")) {
    values <- Reduce(methods::as, c("CsparseMatrix", "generalMatrix", "dMatrix"), values)
  } else {
    values <- methods::as(values, "dgCMatrix")
  }
  list(i = values@i, p = values@p, x = values@x)
}

select_name <- function(option, value, available) {
  name <- require_scalar(option, to_strings(option, value))
  if (!name %in% available) {
    throw_input_error(
      "`%s` (\"%s\") is not in the object; expected one of: %s", option, name, toString(available)
    )
  }
  name
}

# An assay of a SummarizedExperiment corresponds to a layer elsewhere, so both options select it.
read_summarized_experiment <- function(object, assay, layer) {
  if (!is.null(assay) && !is.null(layer) && !identical(assay, layer)) {
    throw_usage_error("`assay` and `layer` both select a SummarizedExperiment's assay; set one")
  }
  available <- SummarizedExperiment::assayNames(object)
  requested <- assay %||% layer
  selected <- if (!is.null(requested)) {
    select_name(if (is.null(assay)) "layer" else "assay", requested, available)
  } else if ("counts" %in% available) {
    "counts"
  } else {
    c(available, list(1L))[[1]]
  }
  values <- SummarizedExperiment::assay(object, selected)
  expression <- make_expression(
    values, TRUE, SummarizedExperiment::colData(object), SummarizedExperiment::rowData(object)
  )
  expression$samples <- make_cell_names(object)
  label <- if (is.character(selected)) make_assay_label(selected) else "expression"
  c(make_input(label, expression), layer = layer)
}

# Barcodes often repeat in merged data or are absent, but results are joined to the cells by name.
make_cell_names <- function(object) {
  make.unique(to_labels(colnames(object) %||% seq_len(ncol(object))), sep = "-")
}

read_seurat <- function(object, assay, layer) {
  assay <- assay %||% SeuratObject::DefaultAssay(object)
  assay <- select_name("assay", assay, SeuratObject::Assays(object))
  assay_object <- object[[assay]]
  available <- list_seurat_layers(assay_object)
  default_layer <- if ("counts" %in% available) "counts" else "data"
  layer <- select_name("layer", layer %||% default_layer, available)
  values <- get_seurat_layer(assay_object, layer)
  expression <- make_expression(
    values, TRUE,
    object[[]][colnames(values), , drop = FALSE], assay_object[[]][rownames(values), , drop = FALSE]
  )
  c(make_input(make_assay_label(assay), expression), layer = layer)
}

# Seurat 5 splits a layer by sample into "counts.1", "counts.2", and so on; these count as "counts".
list_seurat_layers <- function(assay_object) {
  if (inherits(assay_object, "Assay5")) {
    layers <- get_seurat5_function("Layers")(assay_object)
    return(union(sub("^(counts|data|scale\\.data)\\..*", "\\1", layers), layers))
  }
  is_filled <- function(layer) all(dim(methods::slot(assay_object, layer)) > 0)
  Filter(is_filled, c("counts", "data", "scale.data"))
}

get_seurat_layer <- function(assay_object, layer) {
  if (!inherits(assay_object, "Assay5")) {
    return(methods::slot(assay_object, layer))
  }
  if (!layer %in% get_seurat5_function("Layers")(assay_object)) {
    assay_object <- get_seurat5_function("JoinLayers")(assay_object, layers = layer, new = layer)
  }
  get_seurat5_function("LayerData")(assay_object, layer = layer)
}

# `SeuratObject::name` would be an undefined reference where SeuratObject 4 is installed.
get_seurat5_function <- function(name) {
  getExportedValue("SeuratObject", name)
}
