# GENIE3 on ranger's forests: run_ranger.R TREES SEED INPUT_DIRECTORY OUTPUT_FILE.
# It fits the genes of targets.txt, and prints the CPU seconds that the forests took.
library(ranger)

arguments <- commandArgs(trailingOnly = TRUE)
get_input_path <- function(name) file.path(arguments[3], name)
expression <- t(read.delim(get_input_path("expression.tsv"), row.names = 1, na.strings = ""))
tfs <- readLines(get_input_path("tfs.txt"))
set.seed(as.integer(arguments[2]))

fit_gene <- function(gene) {
  others <- setdiff(tfs, gene)
  forest <- ranger(
    x = expression[, others], y = expression[, gene] / sd(expression[, gene]),
    num.trees = as.integer(arguments[1]), mtry = round(sqrt(length(others))), min.node.size = 1,
    importance = "impurity", num.threads = 1, write.forest = FALSE, oob.error = FALSE
  )
  data.frame(source = others, target = gene, score = forest$variable.importance)
}

timing <- system.time(edge_tables <- lapply(readLines(get_input_path("targets.txt")), fit_gene))
cat(timing[["user.self"]] + timing[["sys.self"]], "\n")
edges <- do.call(rbind, edge_tables)
write.table(edges[order(-edges$score), ], arguments[4], sep = "\t", quote = FALSE, row.names = FALSE)
