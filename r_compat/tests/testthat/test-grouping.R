visits <- withr::with_seed(1, {
  id <- sample(40, 400, TRUE)
  a <- stats::rnorm(400)
  data.frame(id, a, b = stats::rnorm(400), day = sample(60, 400, TRUE), y = a + sin(id))
})
X <- visits[c("a", "b", "day")]
makers <- list(
  function() DecisionTree$new(ccp_alpha = "cv"),
  function() RandomForest$new(5, mode = "regression"),
  function() GradientBoosting$new(20, learning_rate = 0.5, early_stopping_rounds = 2),
  function() AdaBoost$new(5)
)
booster <- makers[[3]]

expect_same_bytes <- function(models) {
  bytes <- lapply(models, function(model) model$to_bytes())
  testthat::expect_identical(match(bytes, bytes), rep(1L, length(models)))
}

test_that("every way of giving groups and time gives the same model", {
  column <- "id"
  for (make in makers) {
    passed_on <- function(...) make()$fit(y ~ ., visits, ...)
    models <- list(
      make()$fit(X, visits$y, groups = visits$id, time = visits$day),
      make()$fit(X, visits$y, groups = factor(visits$id, 50:1), time = ordered(visits$day)),
      make()$fit(X, visits$y, groups = paste(visits$id), time = .Date(visits$day)),
      make()$fit(X, visits$y, groups = visits["id"], time = as.POSIXlt(.Date(visits$day))),
      make()$fit(visits[1:4], visits$y, groups = "id", time = "day"),
      make()$fit(as.matrix(visits[1:4]), visits$y, groups = column, time = "day"),
      make()$fit(as.list(visits[1:4]), visits$y, groups = "id", time = "day"),
      make()$fit(y ~ ., visits, groups = id, time = day),
      make()$fit(y ~ id + a + b + day, data = visits, groups = column, time = "day"),
      make()$fit(y ~ . + cluster(id), visits, time = day + nchar(column)),
      make()$fit(y ~ a + b + day + survival::cluster(factor(id)), visits, time = day),
      passed_on(groups = id, time = 2 * day)
    )
    expect_same_bytes(models)
    for (model in models) expect_identical(model$predict(X), models[[1]]$predict(visits))
  }
})

test_that("ids past 2^53 stay distinct", {
  skip_if_not_installed("bit64")
  ids <- bit64::as.integer64(2)^60 + visits$id
  expect_length(read_groups(ids)$levels, 40)
  fit <- function(groups) booster()$fit(X, visits$y, groups = groups)
  expect_same_bytes(list(fit(ids), fit(as.character(ids))))
})

test_that("in the front ends, groups and time follow subset and na.action", {
  gaps <- transform(visits, y = replace(y, 1:2, NA), b = replace(b, 3, NA), id = replace(id, 1, NA))
  kept <- subset(stats::na.omit(gaps), a > -1)
  fronts <- list(
    function(...) vf_tree(..., seed = 1),
    function(...) vf_forest(..., ntrees = 5, seed = 1),
    function(...) vf_boost(..., ntrees = 9, early_stopping_rounds = 2, seed = 1)
  )
  for (front in fronts) {
    expect_same_bytes(list(
      front(y ~ a + b + day, kept, groups = kept$id),
      front(y ~ ., gaps, subset = a > -1, na.action = na.omit, groups = id),
      front(y ~ ., gaps, subset = a > -1, na.action = na.omit, groups = "id"),
      front(y ~ . + cluster(id), gaps, subset = a > -1, na.action = na.exclude)
    ))
    expect_same_bytes(list(
      front(y ~ ., kept, time = kept$day),
      front(y ~ ., gaps, subset = a > -1, na.action = na.omit, time = day)
    ))
  }
  gaps$day[[7]] <- NA
  expect_error(vf_tree(y ~ ., gaps, na.action = na.omit, time = day), "time must be .* row 7 of")
  expect_error(vf_tree(y ~ a + cluster(b), gaps), "groups must be given .* row 3 of data")
  expect_error(vf_tree(y ~ ., visits, groups = 1:3), "400 rows, but groups has 3 values")
})

test_that("formula() and update() keep a cluster()", {
  model <- vf_tree(y ~ . + cluster(id), visits, seed = 1)
  expect_identical(deparse(formula(model)), "y ~ a + b + day + cluster(id)")
  smaller <- vf_tree(y ~ a + day, visits, groups = id, seed = 1)
  expect_same_bytes(list(update(model, ~ . - b), smaller))
  expect_same_bytes(list(update(model, ~ . - cluster(id)), vf_tree(y ~ . - id, visits, seed = 1)))
})

test_that("a validation set and a warm start need no groups among the predictors", {
  held <- transform(visits[1:50, ], y = y + 0.1)
  expect_same_bytes(list(
    booster()$fit(X, visits$y, groups = visits$id, validation = list(held[2:4], held$y)),
    booster()$fit(visits[1:4], visits$y, groups = "id", validation = list(held, held$y)),
    booster()$fit(y ~ . + cluster(id), visits, validation = held[-1])
  ))
  grown <- function(X, first, second) {
    model <- RandomForest$new(3, mode = "regression", warm_start = TRUE)
    model$fit(X, visits$y, groups = first)
    model$ntrees <- 6
    model$fit(X, visits$y, groups = second)
  }
  expect_same_bytes(list(grown(visits[1:4], "id", "id"), grown(X, visits$id, visits$id)))
  expect_error(grown(visits[1:4], visits$id, "id"), "keeps trees that have it as a predictor")
})

test_that("bad groups and times are refused by name", {
  for (make in makers) {
    fit <- function(...) make()$fit(X, visits$y, ...)
    expect_error(fit(groups = "who"), 'groups names the column "who", which X does not have')
    expect_error(fit(time = 1:3), "X has 400 rows, but time has 3 values")
    expect_error(fit(groups = c(NA, visits$id[-1])), "groups must be given for every row")
    expect_error(fit(time = factor(visits$day)), "time must hold dates, times, numbers or ordered")
  }
  expect_error(vf_tree(y ~ ., visits, time = "when"), '"when", which data does not have')
  expect_error(vf_tree(y ~ a + cluster(id), visits, groups = id), "leave out the argument groups")
  expect_error(vf_tree(y ~ a + cluster(id) + cluster(day), visits), "only one cluster")
})

test_that("a pipeline looks names up in its input, and hides the groups from its steps", {
  fit <- function(X, ...) Pipeline$new(list(PCA$new(2), booster()))$fit(X, visits$y, ...)
  model <- fit(visits[1:4], groups = "id", time = "day")
  expect_same_bytes(list(model, fit(X, groups = visits$id, time = visits$day)))
  expect_identical(load_model(model$to_bytes())$predict(visits), model$predict(X))
  expect_error(fit(X, groups = "id"), 'groups names the column "id", which X does not have')

  given <- NULL
  last <- list(fit = function(X, y, ...) given <<- list(names(X), ...), predict = names)
  model <- Pipeline$new(list(last))$fit(visits[1:4], visits$y, groups = "id", time = "day")
  expect_identical(given, list(names(X), groups = visits$id, time = visits$day))
  expect_identical(model$predict(visits[1:4]), names(X))
})

test_that("parsnip's engine takes the names of columns, in a workflow and in resampling too", {
  for (package in c("parsnip", "workflows", "tune", "rsample")) skip_if_not_installed(package)
  spec <- parsnip::boost_tree("regression", trees = 20, learn_rate = 0.5, stop_iter = 2) |>
    parsnip::set_args(min_n = 20) |>
    parsnip::set_engine("vectorforge", groups = "id", time = "day", seed = 42)
  by_hand <- function(rows) booster()$fit(y ~ ., rows, groups = id, time = day)
  workflow <- workflows::workflow(y ~ ., spec)
  fits <- list(
    parsnip::fit(spec, y ~ ., visits), parsnip::fit_xy(spec, visits[1:4], visits$y),
    workflows::extract_fit_parsnip(parsnip::fit(workflow, visits))
  )
  expect_same_bytes(c(by_hand(visits), lapply(fits, `[[`, "fit")))
  expect_identical(predict(fits[[1]], X)$.pred, by_hand(visits)$predict(X))

  withr::local_seed(1)
  folds <- rsample::group_vfold_cv(visits, id, 2)
  control <- tune::control_resamples(save_pred = TRUE)
  found <- tune::fit_resamples(workflow, folds, control = control)
  split <- folds$splits[[1]]
  expected <- by_hand(rsample::analysis(split))$predict(rsample::assessment(split))
  expect_identical(found$.predictions[[1]]$.pred, expected)
})

test_that("several names or a position as groups are told what to pass", {
  for (given in list(c("cyl", "gear"), 2)) {
    expect_error(
      DecisionTree$new()$fit(mtcars[-1], mtcars$mpg, groups = given), "the name of one column"
    )
  }
})

test_that("groups that do.call puts in the call are not kept", {
  ids <- paste0("patient", rep(1:16, 2))
  model <- do.call(vf_tree, list(mpg ~ wt, quote(mtcars), groups = ids))
  expect_length(grepRaw("patient", serialize(model, NULL), fixed = TRUE), 0)
})
