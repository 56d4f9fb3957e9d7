bulk <- regwire::simulate(genes = 200, samples = 60, tfs = 20)
bulk_result <- regwire::activity(bulk$expression, bulk$prior)

# Sparse counts of two groups of cells, with four donors in each, and their 10x directory.
cells <- local({
  directory <- tempfile()
  data <- regwire::simulate(
    genes = 200, samples = 400, tfs = 20, counts = TRUE, groups = 2, output = directory
  )
  counts <- methods::as(Matrix::readMM(file.path(directory, "matrix.mtx")), "CsparseMatrix")
  genes <- read.delim(file.path(directory, "features.tsv"), header = FALSE)[[1]]
  dimnames(counts) <- list(genes, data$samples$sample)
  metadata <- data.frame(group = data$samples$group, row.names = data$samples$sample)
  metadata$donor <- paste(metadata$group, seq_len(nrow(metadata)) %% 4, sep = "_")
  list(counts = counts, metadata = metadata, prior = data$prior, directory = directory)
})
cell_result <- regwire::activity(cells$directory, cells$prior)

expect_same_fit <- function(result, expected) {
  expect_identical(result$edges, expected$edges)
  expect_identical(result$activities, expected$activities)
}

run_command_line <- function(...) {
  binary <- Sys.getenv("REGWIRE_BINARY", Sys.which("regwire"))
  skip_if(!nzchar(binary), "the regwire program is not installed")
  output <- system2(binary, shQuote(c(...)), stdout = TRUE, stderr = FALSE)
  expect_null(attr(output, "status"))
  output
}

write_csv_file <- function(table) {
  path <- tempfile(fileext = ".csv")
  write.csv(table, path)
  path
}
