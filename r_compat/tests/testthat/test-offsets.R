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

test_that("with a formula, counts with an offset get glm's Poisson fit in any spelling", {
  claims <- transform(MASS::Insurance, le = log(Holders))
  expected <- unname(fitted(glm(Claims ~ Age + offset(le), poisson, claims)))
  settings <- list(ntrees = 200, learning_rate = 0.5, min_samples_leaf = 1, l2_regularization = 0)
  formulas <- list(
    Claims ~ Age + offset(le), Claims ~ Age + stats::offset(log(Holders)),
    Claims ~ Age + offset(log(Holders) + 0)
  )
  for (formula in formulas) {
    models <- list(
      do.call(vf_boost, c(list(formula, claims), settings)),
      do.call(GradientBoosting$new, settings)$fit(formula, claims),
      DecisionTree$new()$fit(formula, claims),
      do.call(fit_for_parsnip, c(list(formula, claims, type = "GradientBoosting"), settings))
    )
    for (model in models) expect_equal(predict(model, claims), expected, tolerance = 1e-5)
  }
  warm <- GradientBoosting$new(2, warm_start = TRUE)$fit(formulas[[1]], claims)
  warm$ntrees <- 4
  whole <- GradientBoosting$new(4, loss = "poisson")$fit(formulas[[1]], claims)
  expect_equal(warm$fit(formulas[[1]], claims)$predict(claims), whole$predict(claims))
})

test_that("with a formula, other numbers with an offset need their loss named", {
  formula <- mpg ~ hp + offset(log(wt))
  expect_error(vf_boost(formula, mtcars), "needs its loss named")
  expect_error(GradientBoosting$new(2)$fit(formula, mtcars), "needs its loss named")
  expect_error(fit_for_parsnip(formula, mtcars, type = "GradientBoosting"), "needs its loss named")
  flat <- vf_boost(formula, mtcars, ntrees = 1, loss = "squared_error", min_samples_leaf = 20)
  expect_equal(fitted(flat), unname(fitted(lm(mpg ~ offset(log(wt)), mtcars))))
})

test_that("a forest of counts reports its out-of-bag Poisson deviance", {
  claims <- MASS::Insurance
  forest <- vf_forest(Claims ~ Age + Group + offset(log(Holders)), claims, ntrees = 50, seed = 1)
  y <- claims$Claims
  deviance <- 2 * mean(dpois(y, y, log = TRUE) - dpois(y, fitted(forest), log = TRUE))
  line <- paste0("Out-of-bag error (mean Poisson deviance): ", format(deviance, digits = 4))
  expect_output(print(forest), line, fixed = TRUE)
})

test_that("counts with an offset get the Poisson loss without a formula too", {
  exposure <- seq(0.1, 3, length.out = 60)
  X <- data.frame(x = rep(0, 60))
  y <- round(2 * exposure)
  for (model in list(GradientBoosting$new(3), DecisionTree$new())) {
    model$fit(X, y, offset = log(exposure))
    expected <- exposure * sum(y) / sum(exposure)
    expect_equal(model$predict(X, offset = log(exposure)), expected, tolerance = 1e-6)
  }
  expect_error(GradientBoosting$new(3)$fit(X, y + 0.5, offset = exposure), "needs its loss named")
})
