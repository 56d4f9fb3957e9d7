skip_if_not_installed("SeuratObject")

make_seurat <- function(counts = cells$counts) {
  SeuratObject::CreateSeuratObject(counts, meta.data = cells$metadata)
}

test_that("assay and layer select the matrix", {
  object <- make_seurat()
  expect_same_fit(regwire::activity(object, cells$prior), cell_result)
  log_values <- log1p(cells$counts)
  object[["other"]] <- SeuratObject::CreateAssayObject(data = log_values)
  expected <- regwire::activity(log_values, cells$prior)
  expect_same_fit(regwire::activity(object, cells$prior, assay = "other"), expected)
  object <- SeuratObject::SetAssayData(object, "data", log_values, assay = "RNA")
  expect_same_fit(regwire::activity(object, cells$prior, layer = "data"), expected)
  expect_error(regwire::activity(object, cells$prior, layer = "scale.data"), "counts, data")
})

test_that("metadata columns are groups, batches and donors", {
  object <- make_seurat()
  result <- regwire::activity(object, cells$prior, batch = "group")
  batches <- cells$metadata["group"]
  expect_same_fit(result, regwire::activity(cells$counts, cells$prior, batch = batches))

  result <- regwire::activity(object, cells$prior)
  differences <- regwire::compare(result, object, groups = "group", donor = "donor")$tf_differences
  means <- t(rowsum(t(result$activities), cells$metadata$donor) / c(table(cells$metadata$donor)))
  expected <- rowMeans(means[, 5:8]) - rowMeans(means[, 1:4])
  expect_equal(differences$effect, unname(expected[differences$tf]), tolerance = 1e-3)
  from_files <- regwire::compare(cell_result, object, groups = "group", donor = "donor")
  expect_identical(from_files$tf_differences, differences)
})

test_that("activities become an assay in which an excluded cell is NA", {
  counts <- cells$counts
  counts[, 3] <- 0
  object <- make_seurat(counts)
  result <- suppressWarnings(regwire::activity(object, cells$prior))
  object <- regwire::add_activities(object, result)
  feature <- paste0("regwire_", rownames(result$activities)[1])
  fetched <- stats::na.omit(SeuratObject::FetchData(object, feature))
  expect_identical(stats::setNames(fetched[[1]], rownames(fetched)), result$activities[1, ])
  expect_true(all(is.na(object[["regwire"]]@data[, 3])))

  grouped <- suppressWarnings(regwire::activity(object, cells$prior, by = "group"))
  expect_error(regwire::add_activities(object, grouped), "not on one scale")
  pseudobulk <- suppressWarnings(regwire::activity(object, cells$prior, pseudobulk = "donor"))
  expect_error(regwire::add_activities(object, pseudobulk), "no sample of `result`")
})

test_that("FeaturePlot finds the activities", {
  skip_if_not_installed("Seurat")
  object <- regwire::add_activities(make_seurat(), cell_result)
  embedding <- t(cell_result$activities[1:2, ])
  colnames(embedding) <- c("UMAP_1", "UMAP_2")
  object[["umap"]] <- SeuratObject::CreateDimReducObject(embedding, key = "UMAP_", assay = "RNA")
  feature <- paste0("regwire_", rownames(cell_result$activities)[3])
  plot <- Seurat::FeaturePlot(object, feature, combine = FALSE)[[1]]
  expect_equal(c(plot$data[[feature]]), unname(cell_result$activities[3, ]))
})

test_that("the split layers of Seurat 5 are joined", {
  skip_if_not_installed("SeuratObject", "5.0.0")
  object <- make_seurat()
  object[["RNA"]] <- split(object[["RNA"]], cells$metadata$donor)
  expect_s4_class(object[["RNA"]], "Assay5")
  expect_same_fit(regwire::activity(object, cells$prior), cell_result)
  result <- regwire::activity(object, cells$prior, layer = "counts.group1_0")
  expect_setequal(result$samples$donor, "group1_0")
})
