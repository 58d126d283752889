# Lints the R files that are named on the command line, and fails if any has a lint.
options(lintr.linter_file = normalizePath(".lintr", mustWork = TRUE))
lints <- lapply(commandArgs(trailingOnly = TRUE), lintr::lint)
invisible(lapply(Filter(length, lints), print))
quit(status = as.integer(sum(lengths(lints)) > 0))
