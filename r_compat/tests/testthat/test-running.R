skip_on_os("windows") # It has no fork and no signals.

test_that("a threaded fit works in forked workers, after one in the parent", {
  table <- mixed_table(20000)
  grow <- function(...) RandomForest$new(8, mode = "regression", n_jobs = 2)$fit(y ~ ., table)
  expected <- grow()$predict(table)
  for (forest in parallel::mclapply(1:2, grow, mc.cores = 2)) {
    expect_identical(forest$predict(table), expected)
  }
})

test_that("a jump out of a running fit leaves the previous model", {
  forest <- RandomForest$new(2, 3, mode = "regression")$fit(mpg ~ ., mtcars)
  before <- forest$to_bytes()
  X <- matrix(sin(1:2e6), ncol = 10)
  forest$ntrees <- 1e5
  # R checks its time limit where it checks for Ctrl-C.
  fit_briefly <- function() {
    setTimeLimit(elapsed = 0.5)
    on.exit(setTimeLimit())
    forest$fit(X, X[, 1])
  }
  expect_error(fit_briefly(), "time limit")
  expect_identical(forest$to_bytes(), before)
})

test_that("Ctrl-C ends a fit, and leaves the previous model", {
  hears_signal <- callr::r(function() {
    signal <- function() tools::pskill(Sys.getpid(), tools::SIGINT) && !is.null(Sys.sleep(0.5))
    tryCatch(signal(), interrupt = function(condition) TRUE)
  })
  skip_if_not(hears_signal, "R ignores Ctrl-C in a shell's background job")
  started <- withr::local_tempfile()
  child <- callr::r_bg(function(started) {
    forest <- vectorforge::RandomForest$new(2, 3, mode = "regression")$fit(mpg ~ ., mtcars)
    before <- forest$to_bytes()
    X <- matrix(sin(1:2e6), ncol = 10)
    forest$ntrees <- 1e5
    outcome <- tryCatch(
      {
        file.create(started)
        forest$fit(X, X[, 1])
      },
      interrupt = function(condition) "interrupted"
    )
    list(outcome, identical(forest$to_bytes(), before), length(forest$predict(mtcars)))
  }, list(started))
  withr::defer(child$kill())
  while (child$is_alive() && !file.exists(started)) Sys.sleep(0.05)
  Sys.sleep(0.5)
  child$interrupt()
  child$wait(30000)
  expect_identical(child$get_result(), list("interrupted", TRUE, 32L))
  expect_identical(child$read_all_error(), "")
})

test_that("the compiled code protects what it allocates", {
  # The byte compiler would otherwise run under torture too, for minutes.
  level <- compiler::enableJIT(0)
  withr::defer(compiler::enableJIT(level))
  ask <- function(entry, ...) {
    arguments <- list(entry, ...)
    gctorture(TRUE)
    on.exit(gctorture(FALSE))
    do.call(.Call, arguments)
  }
  tree <- fit_tree(c("a", "b", "c"), c("p", "q", "q"))
  training <- read_examples(c("a", "b", "c"), c("p", "q", "q"), NULL, TRUE)
  parameters <- as_record(model_parameters(tree))
  core <- ask(core_fit, "DecisionTree", parameters, training, NULL, NULL, NULL, FALSE, NULL)$core
  expect_identical(core$bytes, tree$to_bytes())
  core <- unserialize(serialize(core, NULL))
  expect_identical(ask(core_query, core, "value", training$table, NULL, list()), cbind(c(0, 1, 1)))
  core <- ask(core_load, core$bytes)
  expect_identical(ask(core_inspect, core, "describe", list()), tree$state$facts)
  expect_identical(ask(core_prune, core, list(alpha = 0))$bytes, core$bytes)
  expect_identical(ask(core_code_text, as.character(1:2)), list(values = 1:2, levels = c("1", "2")))
  expect_identical(ask(core_locate, core, character(), 1), 1)
})
