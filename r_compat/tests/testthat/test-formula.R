test_that("a formula picks columns, and gives the model of those columns", {
  expect_picks <- function(formula, columns) {
    expect_identical(bytes_of(formula, iris), bytes_of(iris[columns], iris$Species))
  }
  expect_picks(Species ~ ., 1:4)
  expect_picks(Species ~ Petal.Width + Sepal.Length, c(4, 1))
  expect_picks(Species ~ . - Petal.Length, c(1, 2, 4))
  expect_picks(Species ~ . - (Petal.Length + Petal.Width), 1:2)
  expect_picks(Species ~ Sepal.Width + . + Sepal.Width, c(2, 1, 3, 4))
})

test_that("data may be named or a matrix, and weights follow it", {
  expected <- DecisionTree$new()$fit(mtcars[-1], mtcars$mpg, 1:32)$to_bytes()
  expect_identical(DecisionTree$new()$fit(mpg ~ ., as.matrix(mtcars), 1:32)$to_bytes(), expected)
  named <- DecisionTree$new()$fit(mpg ~ ., data = mtcars, sample_weight = 1:32)
  expect_identical(named$to_bytes(), expected)
})

test_that("names in backticks are kept as they are", {
  data <- data.frame(`net pay` = step, `years (full)` = 1:8, `a + b` = 0, check.names = FALSE)
  tree <- fit_tree(`net pay` ~ `years (full)` + `a + b`, data)
  expect_identical(tree$feature_names, c("years (full)", "a + b"))
  expect_identical(tree$predict(data), as.double(step))
})

test_that("thousands of terms work", {
  wide <- as.data.frame(matrix(1:8, 8, 3000))
  tree <- fit_tree(stats::reformulate(names(wide)[-1], "V1"), wide)
  expect_identical(tree$feature_names, names(wide)[-1])
})

test_that("an interaction gives its columns, and an intercept is ignored", {
  columns <- function(formula) fit_tree(formula, mtcars[c(1, 4, 6, 7)])$feature_names
  for (formula in c(mpg ~ wt * hp, mpg ~ wt:hp, mpg ~ (wt + hp)^2, mpg ~ -1 + wt / hp + 0)) {
    expect_identical(columns(formula), c("wt", "hp"))
  }
  expect_identical(columns(mpg ~ .^2 - wt:hp - 1), c("hp", "wt", "qsec"))
  expect_identical(columns(log(mpg / wt) ~ .), c("hp", "qsec"))
})

test_that("computed terms are those of model.frame(), in the fit and on new rows", {
  formula <- log(mpg) ~ poly(wt, 2) + scale(hp) + splines::ns(disp, 2) + I(qsec / drat)
  frame <- stats::model.frame(formula, mtcars[1:24, ])
  columns <- function(rows) stats::model.matrix(stats::terms(frame), rows)[, -1, drop = FALSE]
  expected <- RandomForest$new(mode = "regression")$fit(columns(mtcars[1:24, ]), frame[[1]])
  forest <- RandomForest$new(mode = "regression")$fit(formula, mtcars[1:24, ])
  expect_identical(forest$feature_names, expected$feature_names)
  expect_equal(forest$predict(mtcars[25:32, -1]), expected$predict(columns(mtcars[25:32, ])))
  expect_identical(forest$predict(as.list(mtcars[30, ])), forest$predict(mtcars)[[30]])
  expect_equal(load_model(forest$to_bytes())$predict(columns(mtcars)), forest$predict(mtcars))
  expect_error(forest$predict(mtcars[-6]), 'no column "wt"')
})

test_that("a term keeps what it took from the training rows, however deep", {
  formulas <- c(
    mpg ~ I(wt - mean(wt)), mpg ~ exp(scale(wt)), mpg ~ cut(wt, quantile(wt)), mpg ~ factor(cyl),
    mpg ~ I(wt > median(wt)), mpg ~ I(poly(wt, 2)[, 2]), mpg ~ sapply(wt, function(hp) hp^2),
    mpg ~ factor(cyl, labels = 3:1), mpg ~ relevel(factor(cyl), "6"), mpg ~ as.integer(factor(cyl))
  )
  for (formula in formulas) {
    tree <- fit_tree(formula, mtcars)
    alone <- vapply(1:32, function(i) tree$predict(mtcars[i, c("wt", "cyl")]), 0)
    expect_equal(
      alone, fit_tree(eval(formula[[3]], mtcars), mtcars$mpg)$predict(eval(formula[[3]], mtcars))
    )
  }
})

test_that("poly() of two variables predicts one row", {
  tree <- fit_tree(mpg ~ poly(wt, hp, degree = 2), mtcars)
  expect_identical(tree$predict(mtcars[3, ]), tree$predict(mtcars)[[3]])
})

test_that("a term that depends on the rows beside it is refused", {
  centre <- function(x) x - mean(x)
  fill <- function(x) replace(x, is.na(x), mean(x, na.rm = TRUE))
  formulas <- c(
    mpg ~ rank(wt), mpg ~ cut(wt, 3), mpg ~ cumsum(wt), mpg ~ centre(wt),
    mpg ~ as.integer(as.factor(hp)), mpg ~ fill(wt)
  )
  for (formula in formulas) {
    expect_error(fit_tree(formula, mtcars), "depends on the other rows")
  }
})

test_that("validation rows and a warm start use the terms of the first fit", {
  shifted <- transform(mtcars, wt = wt + 1)
  scaled <- function(rows) list("scale(wt)" = c(scale(rows$wt, mean(mtcars$wt), sd(mtcars$wt))))
  make <- function() GradientBoosting$new(5, min_samples_leaf = 2, warm_start = TRUE)
  ours <- make()$fit(mpg ~ scale(wt), mtcars, validation = shifted)
  expected <- make()$fit(scaled(mtcars), mtcars$mpg, validation = list(scaled(shifted), mtcars$mpg))
  expect_equal(ours$history(), expected$history())
  ours$ntrees <- expected$ntrees <- 9
  ours$fit(mpg ~ scale(wt), shifted)
  expected$fit(scaled(shifted), mtcars$mpg)
  expect_equal(ours$predict(mtcars), expected$predict(scaled(mtcars)))
})

test_that("a mistaken formula is refused", {
  expect_error(fit_tree(mpg ~ log(weight), mtcars), 'no column "weight"')
  expect_error(fit_tree(Sepal.Width ~ log(Species), iris), "log\\(Species\\) cannot be computed")
  expect_error(fit_tree(~wt, mtcars), "needs y on its left")
  expect_error(fit_tree(mpg ~ . - weight, mtcars), 'no column "weight"')
  expect_error(fit_tree(mpg ~ wt + mpg, mtcars), "both sides")
  expect_error(fit_tree(mpg ~ wt - wt, mtcars), "no columns")
  expect_error(fit_tree(mpg ~ ., cbind(mtcars, mpg = 1)), 'more than one column named "mpg"')
  expect_error(DecisionTree$new()$fit(mpg ~ .), "needs one table")
  expect_error(DecisionTree$new()$fit(1:8, step, data = mtcars), "goes with a formula")
})
