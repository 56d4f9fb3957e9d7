# The time of `infer` in R, as a ratio to the command line's on the same data.
# Run as `Rscript bench/r_overhead.R` in the source tree, after `make install-r`.

# Wall and CPU seconds, including those of child processes.
measure_time <- function(run_interface) {
  times <- system.time(suppressWarnings(run_interface()))
  c(wall = times[["elapsed"]], cpu = sum(times[names(times) != "elapsed"]))
}

read_counts <- function(directory) {
  counts <- methods::as(Matrix::readMM(file.path(directory, "matrix.mtx")), "CsparseMatrix")
  rownames(counts) <- read.delim(file.path(directory, "features.tsv"), header = FALSE)[[1]]
  colnames(counts) <- readLines(file.path(directory, "barcodes.tsv"))
  counts
}

# Each interface saves a run directory. They alternate, and the minimum time is reported.
compare_interfaces <- function(gene_count, sample_count, is_counts, repeat_count) {
  directory <- tempfile()
  output <- tempfile()
  data <- regwire::simulate(
    genes = gene_count, samples = sample_count, counts = is_counts, output = directory, quiet = TRUE
  )
  expression_path <- if (is_counts) directory else file.path(directory, "expression.tsv")
  prior_path <- file.path(directory, "prior.tsv")
  expression <- if (is_counts) read_counts(directory) else data$expression
  arguments <- c("infer", "-e", expression_path, "-p", prior_path, "-o", output, "--overwrite")
  infer_in_r <- function(...) regwire::infer(..., output = output, overwrite = TRUE, quiet = TRUE)
  interfaces <- list(
    function() stopifnot(system2("build/regwire", arguments, stdout = FALSE, stderr = FALSE) == 0),
    function() infer_in_r(expression_path, prior_path)$edges,
    function() infer_in_r(expression, data$prior)$edges
  )
  rounds <- replicate(repeat_count, sapply(interfaces, measure_time), simplify = "array")
  times <- apply(rounds, 1:2, min)
  ratios <- times[, -1] / times[, 1]
  writeLines(sprintf(
    "| %d x %d%s | %.2f | %s |", gene_count, sample_count, if (is_counts) " cells" else "",
    times["wall", 1], paste(sprintf("%.2f (%.2f)", ratios[1, ], ratios[2, ]), collapse = " | ")
  ))
}

writeLines(c(
  "| Genes x samples | Command line, s | Paths: ratio (CPU) | In memory: ratio (CPU) |",
  "|---|---|---|---|"
))
compare_interfaces(1000, 80, is_counts = FALSE, repeat_count = 7)
compare_interfaces(10000, 500, is_counts = FALSE, repeat_count = 2)
compare_interfaces(2000, 10000, is_counts = TRUE, repeat_count = 2)
