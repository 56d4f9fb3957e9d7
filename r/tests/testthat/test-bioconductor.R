skip_if_not_installed("SingleCellExperiment")
skip_if_not_installed("DESeq2")
skip_if_not_installed("edgeR")

donor_counts <- t(rowsum(t(as.matrix(cells$counts)), cells$metadata$donor))
storage.mode(donor_counts) <- "integer"
donors <- data.frame(group = factor(sub("_.*", "", colnames(donor_counts))))
rownames(donors) <- colnames(donor_counts)
donor_result <- regwire::activity(donor_counts, cells$prior)
design <- stats::model.matrix(~group, donors)

# The activities from `object` must be those of the plain vector of its log fold changes.
expect_reads_fold_changes <- function(object, fold_changes) {
  result <- suppressWarnings(regwire::activity(object, cells$prior))
  fold_changes <- stats::setNames(fold_changes, rownames(donor_counts))
  expected <- suppressWarnings(regwire::activity(fold_changes, cells$prior))
  expect_identical(ncol(result$activities), 1L)
  expect_equal(result$activities[, 1], expected$activities[, 1], tolerance = 1e-5)
}

test_that("DESeq2 objects are read", {
  dataset <- DESeq2::DESeqDataSetFromMatrix(donor_counts, donors, ~group)
  dataset <- DESeq2::DESeq(dataset, fitType = "mean", quiet = TRUE)
  differences <- DESeq2::results(dataset)
  expect_reads_fold_changes(differences, differences$log2FoldChange)
  expect_same_fit(regwire::activity(dataset, cells$prior), donor_result)
})

test_that("edgeR and limma objects are read", {
  counts <- edgeR::estimateDisp(edgeR::DGEList(donor_counts, group = donors$group), design)
  expect_same_fit(regwire::activity(counts, cells$prior), donor_result)
  exact_test <- edgeR::exactTest(counts)
  expect_reads_fold_changes(exact_test, exact_test$table$logFC)
  ratio_test <- edgeR::glmLRT(edgeR::glmFit(counts, design))
  expect_reads_fold_changes(ratio_test, ratio_test$table$logFC)
  expect_reads_fold_changes(edgeR::topTags(ratio_test, n = Inf), ratio_test$table$logFC)

  log_values <- limma::voom(counts, design)
  expected <- regwire::activity(log_values$E, cells$prior)
  expect_same_fit(regwire::activity(log_values, cells$prior), expected)
  fit <- limma::eBayes(limma::lmFit(log_values, design))
  expect_reads_fold_changes(fit, fit$coefficients[, 2])
  expect_reads_fold_changes(limma::topTable(fit, 2, number = Inf), fit$coefficients[, 2])
})

make_experiment <- function() {
  assays <- list(reversed = cells$counts[, rev(colnames(cells$counts))], counts = cells$counts)
  colnames(assays$reversed) <- colnames(cells$counts)
  SingleCellExperiment::SingleCellExperiment(assays, colData = cells$metadata)
}

test_that("assay selects the matrix, also for later commands", {
  experiment <- make_experiment()
  expect_same_fit(regwire::activity(experiment, cells$prior), cell_result)
  reversed <- SummarizedExperiment::assay(experiment, "reversed")
  expected <- regwire::activity(reversed, cells$prior)
  result <- regwire::activity(experiment, cells$prior, assay = "reversed")
  expect_same_fit(result, expected)
  expect_same_fit(regwire::activity(experiment, cells$prior, layer = "reversed"), expected)
  compare_groups <- function(...) regwire::compare(..., column = "group")$tf_differences
  expect_identical(
    compare_groups(result, experiment), compare_groups(expected, reversed, groups = cells$metadata)
  )
  expect_error(regwire::compare(result, experiment, assay = "counts"), "conflicts with the run's")
  expect_error(regwire::activity(experiment, cells$prior, assay = "spliced"), "reversed, counts")
})

test_that("gene symbols in rowData and nested columns in colData are read", {
  experiment <- methods::as(make_experiment(), "SummarizedExperiment")
  SummarizedExperiment::rowData(experiment)$Symbol <- rownames(cells$counts)
  rownames(experiment) <- sprintf("ENSG%011d", seq_len(nrow(experiment)))
  experiment$embedding <- matrix(0, ncol(experiment), 2)
  experiment$barcodes <- as.list(colnames(experiment))
  expect_same_fit(regwire::activity(experiment, cells$prior), cell_result)
})

test_that("activities become an altExp, also without cell names", {
  for (cell_names in list(colnames(cells$counts), NULL, rep(c("a", "b"), 200))) {
    experiment <- make_experiment()
    colnames(experiment) <- cell_names
    experiment <- regwire::add_activities(experiment, regwire::activity(experiment, cells$prior))
    stored <- SummarizedExperiment::assay(SingleCellExperiment::altExp(experiment, "regwire"))
    expect_equal(unname(stored), unname(cell_result$activities), tolerance = 1e-4)
  }
})
