# Counts and costs, against glm and rpart.

insurance <- function() {
  table <- MASS::Insurance
  table[1:3] <- lapply(table[1:3], factor, ordered = FALSE)
  table$cell <- interaction(table$District, table$Age)
  table
}

test_that("boosting a saturated design gives glm's fit with an offset", {
  skip_if_not_installed("MASS")
  table <- insurance()
  table$Claims <- table$Claims + 1
  exposure <- log(table$Holders)
  tweedie <- stats::quasi("log", list(
    name = "mu^1.5", varfun = function(mu) mu^1.5, validmu = function(mu) all(mu > 0),
    dev.resids = function(y, mu, wt) 4 * wt * (sqrt(y) - sqrt(mu))^2 / sqrt(mu),
    initialize = expression(mustart <- y)
  ))
  families <- list(poisson = stats::poisson(), gamma = stats::Gamma("log"), tweedie = tweedie)
  for (loss in names(families)) {
    theirs <- stats::glm(Claims ~ cell, families[[loss]], table, offset = exposure, epsilon = 1e-14)
    ours <- GradientBoosting$new(60, NULL, 0.7, loss = loss, min_samples_leaf = 1)
    ours$fit(Claims ~ cell, table, offset = exposure)
    expect_equal(ours$predict(table, offset = exposure), unname(fitted(theirs)), tolerance = 1e-6)
    raw <- predict(ours, table, type = "raw", offset = exposure)
    expect_equal(raw, unname(predict(theirs)), tolerance = 1e-6)
    expect_error(ours$predict(table), "fitted with an offset")
  }
})

test_that("a Poisson tree with an offset is rpart's without shrinkage", {
  skip_if_not_installed("MASS")
  skip_if_not_installed("rpart")
  table <- insurance()
  theirs <- rpart::rpart(
    cbind(Holders, Claims) ~ District + Group + Age, table,
    method = "poisson", parms = list(shrink = 1e9),
    maxdepth = 3, cp = 0, minsplit = 4, minbucket = 2, xval = 0
  )
  ours <- DecisionTree$new(3, criterion = "poisson", min_samples_leaf = 2)
  ours$fit(Claims ~ District + Group + Age, table, offset = log(table$Holders))
  expect_equal(ours$predict(table, offset = 0), unname(predict(theirs)), tolerance = 1e-9)
  expect_equal(sum(predict(ours, table, offset = log(table$Holders))), sum(table$Claims))
})

test_that("a validation set takes an offset, with or without weights", {
  X <- mtcars[c("wt", "hp")]
  fit <- function(...) {
    model <- GradientBoosting$new(3, loss = "poisson", min_samples_leaf = 2)
    model$fit(X, mtcars$carb, validation = list(X, mtcars$carb, ...), offset = log(mtcars$cyl))
  }
  history <- fit(offset = log(mtcars$cyl))$history()
  expect_equal(history$validation, history$training)
  expect_identical(fit(NULL, log(mtcars$cyl))$history(), history)
  expect_error(fit(), "must be an offset")
})

test_that("a pipeline passes an offset on, and so does a formula", {
  X <- mtcars[c("wt", "hp")]
  exposure <- log(mtcars$gear)
  make <- function() DecisionTree$new(2, criterion = "poisson")
  pipeline <- Pipeline$new(list(StandardScaler$new(), make()))
  pipeline$fit(X, mtcars$carb, offset = exposure)
  expected <- make()$fit(X, mtcars$carb, offset = exposure)$predict(X, offset = 0)
  expect_equal(pipeline$predict(X, offset = 0), expected)
  tree <- make()$fit(carb ~ wt + hp + offset(log(gear)), mtcars)
  expect_equal(tree$predict(mtcars), expected * mtcars$gear)
  expect_equal(tree$predict(X, offset = 0), expected)
  expect_error(tree$predict(X), 'no column "gear"')
  expect_error(
    make()$fit(carb ~ wt + offset(am), mtcars, offset = exposure), "leave out the argument"
  )
  days <- as.difftime(mtcars$gear, units = "days")
  expect_error(GradientBoosting$new(2)$fit(X, mtcars$carb, offset = days), "offset holds durations")
})
