# Tests the installed R package, except for the test files whose names match the argument.
testthat::test_local(
  "r_compat",
  filter = commandArgs(trailingOnly = TRUE), invert = TRUE,
  load_package = "installed", reporter = "check"
)
