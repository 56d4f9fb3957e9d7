test_that("every representation of the expression gives the same result", {
  values <- bulk$expression
  variants <- list(
    t(values), as.data.frame(values), data.frame(gene = rownames(values), values, row.names = NULL),
    data.frame(values, description = "a protein"), Matrix::Matrix(values, sparse = FALSE),
    Matrix::Matrix(values, sparse = TRUE)
  )
  for (variant in variants) expect_same_fit(regwire::activity(variant, bulk$prior), bulk_result)
})

test_that("every representation of counts gives the result of the 10x directory", {
  integers <- as.matrix(cells$counts)
  storage.mode(integers) <- "integer"
  triplets <- methods::as(cells$counts, "TsparseMatrix")
  for (variant in list(cells$counts, Matrix::t(cells$counts), triplets, integers)) {
    expect_same_fit(regwire::activity(variant, cells$prior), cell_result)
  }
})

test_that("NA is a missing value, as in a file", {
  counts <- round(2^(bulk$expression + 6))
  storage.mode(counts) <- "integer"
  counts[3, 5] <- NA
  inputs <- list(counts, write_csv_file(counts))
  results <- suppressWarnings(lapply(inputs, regwire::activity, bulk$prior))
  expect_same_fit(results[[1]], results[[2]])
})

test_that("every representation of the prior gives the same result", {
  prior <- bulk$prior
  variants <- list(
    prior[rev(seq_len(nrow(prior))), ], list(prior), write_csv_file(prior),
    transform(prior, source = factor(source)),
    split(stats::setNames(prior$weight, prior$target), prior$source),
    unclass(stats::xtabs(weight ~ target + source, prior)),
    stats::xtabs(weight ~ target + source, prior),
    stats::xtabs(weight ~ target + source, prior, sparse = TRUE)
  )
  for (variant in variants) {
    expect_same_fit(regwire::activity(bulk$expression, variant), bulk_result)
  }
})

test_that("lists of names and non-ASCII names are preserved", {
  values <- bulk$expression
  colnames(values)[1:2] <- c("T\u03b3\u03b4", iconv("M\u00fcller", "UTF-8", "latin1"))
  excluded <- rownames(values)[200]
  result <- regwire::activity(values, bulk$prior, exclude = list(excluded))
  expect_identical(colnames(result$activities), colnames(values))
  expect_true(excluded %in% result$dropped$name)
})
