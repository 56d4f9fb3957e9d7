read_output_files <- function(directory) {
  names <- setdiff(list.files(directory, recursive = TRUE), "run.json")
  stats::setNames(tools::md5sum(file.path(directory, names)), names)
}

test_that("every command is a function with the options of the command line", {
  help_text <- run_command_line("--help")
  command_lines <- help_text[-seq_len(grep("^subcommands:", help_text, ignore.case = TRUE))]
  commands <- sub("^  (\\w+)  .*", "\\1", grep("^  \\w+  ", command_lines, value = TRUE))
  expect_setequal(commands, grep("_", getNamespaceExports("regwire"), invert = TRUE, value = TRUE))
  for (command in commands) {
    pattern <- "^ +(-\\w, ?)? *--([a-z0-9-]+).*"
    flags <- sub(pattern, "\\2", grep(pattern, run_command_line(command, "--help"), value = TRUE))
    parameters <- chartr("_", "-", names(formals(getExportedValue("regwire", command))))
    expect_setequal(setdiff(flags, parameters), intersect(flags, c("help", "json")))
  }
})

test_that("paths give the files of the command line, and objects give its numbers", {
  directory <- withr::local_tempdir()
  regwire::save_run(bulk, directory)
  paths <- file.path(directory, c("expression.tsv", "prior.tsv"))
  for (command in c("infer", "activity")) {
    outputs <- file.path(directory, command, c("cli", "r"))
    run_command_line(command, "-e", paths[1], "-p", paths[2], "--seed", 5, "-o", outputs[1])
    fit <- getExportedValue("regwire", command)
    fit(paths[1], paths[2], seed = 5, output = outputs[2])
    expect_identical(read_output_files(outputs[2]), read_output_files(outputs[1]))

    result <- fit(bulk$expression, bulk$prior, seed = 5)
    expect_s3_class(result$edges, "data.frame")
    expect_equal(result$edges, read.delim(file.path(outputs[1], "edges.tsv")), tolerance = 1e-6)
    activities <- read.delim(file.path(outputs[1], "activities.tsv"), row.names = 1)
    expect_equal(result$activities, as.matrix(activities), tolerance = 1e-6)
  }
})

test_that("a result is an input of other commands", {
  network <- regwire::infer(bulk$expression, bulk$prior)
  scores <- regwire::evaluate(network, bulk$gold, prior = bulk$prior)
  from_frame <- regwire::evaluate(network$edges, bulk$gold, prior = bulk$prior)
  expect_identical(scores$aupr, from_frame$aupr)
  expect_gt(scores$aupr, 0.2)
  expect_match(regwire::export(network, format = "decoupler")$files[[1]], "^source\ttarget")
  groups <- stats::setNames(factor(bulk$samples$group), bulk$samples$sample)
  expect_identical(
    regwire::compare(network, bulk$expression, groups = groups)$tf_differences,
    regwire::compare(network, bulk$expression, groups = bulk$samples)$tf_differences
  )
})

test_that("saveRDS and save_run preserve a result", {
  directory <- withr::local_tempdir()
  result <- regwire::activity(bulk$expression, bulk$prior)
  run_directory <- file.path(directory, "run")
  saveRDS(result, file.path(directory, "result.rds"))
  restored <- readRDS(file.path(directory, "result.rds"))
  regwire::save_run(restored, run_directory)
  expect_same_fit(restored, bulk_result)
  expect_same_fit(regwire::load_run(run_directory), bulk_result)
  expect_true(file.exists(file.path(run_directory, "report.html")))
  expect_output(print(restored), "Matrices: activities")
  expect_error(regwire::save_run(result, run_directory), class = "regwire_output_error")
})

test_that("by gives a result for each group", {
  result <- regwire::activity(bulk$expression, bulk$prior, groups = bulk$samples, by = "group")
  expect_setequal(names(result$groups), bulk$samples$group)
  for (group in names(result$groups)) {
    samples <- bulk$samples$sample[bulk$samples$group == group]
    expected <- regwire::activity(bulk$expression[, samples], bulk$prior)
    expect_equal(result$groups[[group]]$activities, expected$activities, tolerance = 1e-5)
  }
})

test_that("errors and warnings are classed conditions", {
  invalid_options <- list(
    list(fdr = 10), list(fdr = "low"), list(fdr = NA_real_), list(max_edges = 2.5),
    list(max_edges = 1:2), list(seed = -1), list(threads = -1), list(quiet = NA),
    list(layer = "counts"), list(assay = "RNA"), list(use_raw = TRUE), list(transform = "square"),
    list(separator = "comma")
  )
  for (option in invalid_options) {
    arguments <- c(list(bulk$expression, bulk$prior), option)
    expect_error(do.call(regwire::infer, arguments), names(option), class = "regwire_usage_error")
  }
  expect_error(regwire::infer(bulk$expression), "`prior` is required", class = "regwire_error")
  expect_error(regwire::infer(sum, bulk$prior), class = "regwire_usage_error")
  expect_error(regwire::infer("absent.tsv", bulk$prior), "absent", class = "regwire_input_error")
  expect_error(regwire::infer(bulk$expression[0, ], bulk$prior), class = "regwire_input_error")
  repeated <- cbind(bulk$expression, bulk$expression)
  expect_warning(regwire::activity(repeated, bulk$prior), class = "regwire_warning")
})

test_that("a long run shows progress, and stops at SIGINT", {
  log_path <- withr::local_tempfile()
  log <- file(log_path, "w")
  withr::defer(close(log))
  parent_pid <- Sys.getpid()
  interrupter <- parallel::mcparallel({
    deadline <- Sys.time() + 60
    while (file.size(log_path) == 0 && Sys.time() < deadline) Sys.sleep(0.05)
    tools::pskill(parent_pid, tools::SIGINT)
  })
  status <- withr::with_message_sink(log, tryCatch(
    regwire::netrex(bulk$expression, bulk$prior, bootstraps = 10000, threads = 2),
    interrupt = function(condition) "interrupted"
  ))
  parallel::mccollect(interrupter)
  expect_identical(status, "interrupted")
  expect_match(readLines(log_path)[1], "\\d+ of \\d+")
  expect_same_fit(regwire::activity(bulk$expression, bulk$prior), bulk_result)
})
