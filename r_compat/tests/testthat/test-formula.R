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

test_that("anything but bare column names is refused", {
  for (formula in c(mpg ~ log(wt), mpg ~ wt * hp, mpg ~ wt:hp, log(mpg) ~ wt, mpg ~ . - 1)) {
    expect_error(fit_tree(formula, mtcars), "bare column names")
  }
  expect_error(fit_tree(~wt, mtcars), "needs y on its left")
  expect_error(fit_tree(mpg ~ . - weight, mtcars), 'no column "weight"')
  expect_error(fit_tree(mpg ~ wt + mpg, mtcars), "both sides")
  expect_error(fit_tree(mpg ~ wt - wt, mtcars), "no columns")
  expect_error(fit_tree(mpg ~ ., cbind(mtcars, mpg = 1)), 'more than one column named "mpg"')
  expect_error(DecisionTree$new()$fit(mpg ~ .), "needs one table")
  expect_error(DecisionTree$new()$fit(1:8, step, data = mtcars), "goes with a formula")
})
