add_activities <- function(object, result, name = "regwire") {
  name <- require_scalar("name", to_strings("name", name))
  if (!inherits(object, c("Seurat", "SingleCellExperiment"))) {
    throw_usage_error(
      "`object` must be a Seurat object or a SingleCellExperiment, not a %s", class(object)[1]
    )
  }
  activities <- align_activities(result, make_cell_names(object))
  colnames(activities) <- colnames(object)
  if (inherits(object, "Seurat")) {
    # Seurat reserves the underscore for the key of an assay, as in "regwire_SPI1".
    rownames(activities) <- chartr("_|", "--", rownames(activities))
    object[[name]] <- SeuratObject::CreateAssayObject(data = activities)
  } else {
    experiment <- SingleCellExperiment::SingleCellExperiment(list(activities = activities))
    SingleCellExperiment::altExp(object, name) <- experiment
  }
  object
}

# TFs x `cells`, with NA for each cell that the run excluded.
align_activities <- function(result, cells) {
  get_handle(result)
  if (length(result$groups) > 0) {
    throw_usage_error(paste(
      "`result` was fitted with `by`, so its groups' activities are not on one scale;",
      "pass one element of `result$groups`, or fit without `by`"
    ))
  }
  activities <- result$activities
  if (is.null(activities)) {
    throw_usage_error("`result` (of %s) has no activities", result$command)
  }
  columns <- match(cells, colnames(activities))
  if (all(is.na(columns))) {
    throw_input_error(
      "no sample of `result` (such as \"%s\") is a cell of `object` (such as \"%s\")",
      colnames(activities)[1], cells[1]
    )
  }
  activities[, columns, drop = FALSE]
}
