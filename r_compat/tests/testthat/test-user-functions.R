# A loss, a metric and callbacks that the user wrote.

table <- mixed_table(200)
held <- mixed_table(260)[201:260, ]
squared_error <- function(y, raw) list(raw - y, rep(1, length(y)))

# Behaves as `usual` until it has been called so many times, and then as `failure`.
failing_after <- function(calls, usual, failure) {
  function(...) if ((calls <<- calls - 1) >= 0) usual(...) else failure(...)
}

test_that("squared error written by hand predicts as the built-in one", {
  weights <- rep(1:2, 100)
  for (ntrees in list(20, "auto")) {
    boost <- function(...) vf_boost(y ~ ., table, weights, ntrees = ntrees, seed = 1, ...)
    expect_equal(predict(boost(loss = squared_error), held), predict(boost(), held))
  }
})

test_that("the log loss written by hand gives the built-in one's log-odds", {
  log_loss <- function(y, raw) {
    p <- stats::plogis(raw)
    list(hess = p * (1 - p), grad = p - y)
  }
  own <- GradientBoosting$new(10, 2, loss = log_loss)$fit(y > 3 ~ ., table)
  builtin <- GradientBoosting$new(10, 2)$fit(y > 3 ~ ., table)
  expect_equal(own$predict(held), builtin$predict_raw(held), tolerance = 1e-4)
})

test_that("the model file needs no function, but a refit does", {
  model <- GradientBoosting$new(5, loss = squared_error)$fit(y ~ ., table)
  loaded <- load_model(model$to_bytes())
  expect_identical(loaded$predict(held), model$predict(held))
  expect_error(loaded$fit(y ~ ., table), "set it to refit")
  loaded$loss <- squared_error
  expect_identical(loaded$fit(y ~ ., table)$to_bytes(), model$to_bytes())
})

test_that("a bad result names its round, and leaves the previous model", {
  model <- GradientBoosting$new(5)$fit(y ~ ., table)
  before <- model$to_bytes()
  faults <- list(
    "did not return two" = function(y, raw) raw - y,
    "did not return two" = function(y, raw) list(raw - y, "1"),
    "returned 200 gradients and 1 hessian" = function(y, raw) list(raw - y, 1),
    "returned NaN as the gradient" = function(y, raw) list(replace(raw, 3, NA), y^2),
    "returned -1 as the hessian" = function(y, raw) list(raw - y, rep(-1L, length(y)))
  )
  for (k in seq_along(faults)) {
    finished <- 0
    model$loss <- function(y, raw) if (finished < 2) squared_error(y, raw) else faults[[k]](y, raw)
    expect_error(
      model$fit(y ~ ., table, callbacks = function(state) finished <<- state$round),
      paste("in round [34], the loss function", names(faults)[[k]])
    )
    expect_identical(model$to_bytes(), before)
  }
  model$loss <- NULL
  for (result in list(NA, 1:2, "1", NULL)) {
    model$metric <- failing_after(3, function(...) 1, function(...) result)
    expect_error(model$fit(y ~ ., table), "in round 3, the metric function")
  }
  expect_identical(model$to_bytes(), before)
})

test_that("a metric written by hand stops where the built-in one does", {
  for (ntrees in list(300, "auto")) {
    boost <- function(metric) {
      vf_boost(
        y ~ ., table,
        ntrees = ntrees, learning_rate = 0.5, early_stopping_rounds = 3, metric = metric,
        validation = held, seed = 1
      )
    }
    own <- boost(function(y, prediction) mean(abs(y - prediction)))
    expect_lt(own$rounds, 300)
    expect_equal(predict(own, held), predict(boost("mae"), held))
    expect_equal(own$history()$validation_metric, boost("mae")$history()$validation_mae)
  }
})

test_that("a metric gets classes as y has them, and probabilities as predict_proba gives them", {
  sizes <- cut(table$y, c(-Inf, 2, 4, Inf), c("small", "large", "huge"))
  responses <- list(
    sizes, factor(sizes == "huge", c(TRUE, FALSE)), sizes == "huge", as.character(sizes),
    factor(sizes, sort(levels(sizes))), factor(sizes, c("tiny", levels(sizes))),
    as.ordered(sizes), c(7L, 1L, 3L)[sizes]
  )
  for (y in responses) {
    last <- NULL
    keep <- function(...) length(last <<- list(...))
    model <- GradientBoosting$new(2, mode = "classification", metric = keep)$fit(table[1:3], y)
    shares <- model$predict_proba(table)
    expect_identical(last[[1]], y)
    expect_equal(last[[2]], if (ncol(shares) == 2) shares[, 2] else shares)
  }
})

test_that("a callback sees the history, and TRUE keeps the rounds so far", {
  seen <- NULL
  watch <- function(state) seen <<- rbind(seen, as.data.frame(state))
  stop_at_4 <- function(state) state$round == 4
  model <- vf_boost(
    y ~ ., table,
    ntrees = 50, metric = "mae", validation = held, callbacks = list(stop_at_4, watch)
  )
  expect_equal(seen, model$history()[-1, ], ignore_attr = "row.names")
  expect_identical(predict(model, held), predict(vf_boost(y ~ ., table, ntrees = 4), held))

  automatic <- GradientBoosting$new()$fit(y ~ ., table, callbacks = list(stop_at_4))
  expect_identical(nrow(automatic$history()), 5L)
  expect_error(vf_boost(y ~ ., table, callbacks = list(1)), "a list of functions")
})

test_that("a condition reaches the caller unchanged, from any thread", {
  large <- mixed_table(5000)
  model <- GradientBoosting$new(2, n_jobs = 2)$fit(y ~ ., table)
  before <- model$to_bytes()
  # An interrupt leaves a function by the same route as any condition that is not an error.
  for (classes in list(c("pruned", "error"), "pruned")) {
    raised <- structure(list(message = "no", trial = 7), class = c(classes, "condition"))
    raise <- function(...) stop(raised)
    for (ntrees in list(50, "auto")) {
      model$ntrees <- ntrees
      caught <- function(loss = NULL, metric = NULL, callbacks = NULL, data = large) {
        model$loss <- loss
        model$metric <- metric
        tryCatch(model$fit(y ~ ., data, callbacks = callbacks), pruned = identity)
      }
      expect_identical(caught(loss = failing_after(30, squared_error, raise)), raised)
      expect_identical(caught(metric = failing_after(10, function(...) 1, raise)), raised)
      expect_identical(caught(callbacks = raise, data = table), raised)
    }
  }
  expect_identical(model$to_bytes(), before)
})

test_that("a function may warn, fit another model, and catch that one's errors", {
  busy <- function(y, raw) {
    inner <- GradientBoosting$new(1, loss = function(y, raw) stop("inner"))
    expect_error(inner$fit(y ~ ., table), "inner")
    squared_error(y, raw)
  }
  model <- GradientBoosting$new(2, loss = busy)
  expect_warning(
    model$fit(y ~ ., table, callbacks = function(state) if (state$round == 1) warning("slow")),
    "slow"
  )
  expect_equal(model$predict(held), GradientBoosting$new(2)$fit(y ~ ., table)$predict(held))
})

test_that("score refuses raw scores that are not on the scale of y", {
  fit <- function(loss) GradientBoosting$new(10, loss = loss)$fit(mtcars["wt"], mtcars$am)
  logistic <- fit(function(y, raw) list(stats::plogis(raw) - y, stats::dlogis(raw)))
  expect_error(logistic$score(mtcars["wt"], mtcars$am), "another scale")
  hessian_first <- function(y, raw) list(hess = rep(1, length(y)), grad = raw - y)
  for (squared in list(fit(squared_error), fit(hessian_first))) {
    expect_equal(squared$score(mtcars, mtcars$am), r2_score(mtcars$am, squared$predict(mtcars)))
  }
})
