test_that("save refuses a read-only file, and writes through a dangling link", {
  withr::local_dir(withr::local_tempdir())
  tree <- fit_tree(matrix(1:8), step)
  writeLines("old", "kept.vf")
  Sys.chmod("kept.vf", "444")
  expect_error(tree$save("kept.vf"), "cannot save the model to kept.vf")
  expect_identical(readLines("kept.vf"), "old")
  skip_on_os("windows")
  file.symlink("v2.vf", "latest.vf")
  tree$save("latest.vf")
  expect_identical(Sys.readlink("latest.vf"), "v2.vf")
  expect_identical(load_model("v2.vf")$to_bytes(), tree$to_bytes())
})

test_that("OMP_NUM_THREADS limits the default and -1, but not a number of threads", {
  skip_if_not(dir.exists("/proc/self/task"), "threads are counted in /proc")
  session <- callr::r_session$new(callr::r_session_options(env = c(OMP_NUM_THREADS = "1")))
  withr::defer(session$close())
  threads <- function() length(dir(file.path("/proc", session$get_pid(), "task")))
  session$run(function() is.null(loadNamespace("vectorforge")))
  extra_threads <- function(n_jobs) {
    before <- most <- threads()
    session$call(function(n_jobs) {
      X <- matrix(sin(1:2e5), ncol = 10)
      forest <- vectorforge::RandomForest$new(20, mode = "regression", n_jobs = n_jobs)
      is.null(forest$fit(X, X[, 1]))
    }, list(n_jobs))
    while (session$poll_process(1) == "timeout") most <- max(most, threads())
    expect_null(session$read()$error)
    most - before
  }
  expect_equal(extra_threads(NULL), 0)
  expect_equal(extra_threads(-1), 0)
  expect_gte(extra_threads(3), 2)
})
