test_that("classes come back in y's own type", {
  labels <- list(
    c(5L, 3L, 4L), c(1, -1, 1), c(TRUE, FALSE, TRUE), c("\u00e9", "e", "Z"),
    factor(c("low", "high", "low"), c("low", "unused", "high")), ordered(c("b", "a", "c")),
    as.Date("2021-03-01") + 2:0, .POSIXct(c(0, 0.5, 3600), "Asia/Tokyo"),
    bit64::as.integer64(c(30123456789, -1, 2))
  )
  for (y in labels) {
    tree <- fit_tree(1:3, y, mode = "classification")
    expect_identical(tree$predict(1:3), y)
    expect_identical(tree$score(1:3, y), 1)
  }
})

test_that("probability columns are named and sorted", {
  columns <- function(y) colnames(fit_tree(1:3, y, mode = "classification")$predict_proba(1))
  expect_identical(columns(c(10, 2, 1e5)), c("2", "10", "100000"))
  expect_identical(columns(c("b", "\u00e9", "Z")), c("Z", "b", "\u00e9"))
  expect_identical(columns(c(TRUE, FALSE, TRUE)), c("FALSE", "TRUE"))
})

test_that("a factor's probabilities follow its levels, with zeros for an unused one", {
  y <- factor(c("low", "low", "low", "high"), c("low", "unused", "high"))
  tree <- fit_tree(1:4, y, max_depth = 0)
  expect_identical(tree$predict_proba(1), cbind(low = 0.75, unused = 0, high = 0.25))
  expect_identical(tree$classes, y[3:4])
})

test_that("y may be a table of one column, and its names are dropped", {
  expected <- bytes_of(1:8, step)
  for (y in list(matrix(step), data.frame(step), tibble::tibble(step), as.double(step))) {
    expect_identical(bytes_of(1:8, y), expected)
  }
  expect_identical(fit_tree(1:2, c(first = "a", second = "b"))$predict(2:1), c("b", "a"))
})

test_that("a bad y is an error that says what is wrong", {
  for (y in list(c(1, NA), c(1L, NA), c(TRUE, NA), c("a", ""), factor(c("a", NA)))) {
    expect_error(fit_tree(1:2, y), "y has a missing value in row 2")
  }
  for (y in list(.Date(c(0, NA)), .POSIXct(c(0, NA)))) {
    expect_error(fit_tree(1:2, y), "y holds dates")
    expect_error(fit_tree(1:2, y, mode = "classification"), "y has a missing value in row 2")
  }
  expect_error(fit_tree(1:2, c(1, Inf)), "an infinite value")
  expect_error(fit_tree(1:2, 1:3), "X has 2 rows, but y has 3")
  expect_error(KNN$new()$fit(1:2, cbind(1:2, 1:2)), "take several columns of y")
  expect_error(fit_tree(1:2, list(1, 2)), "y must be a vector")
  expect_error(DecisionTree$new()$fit(1:2), "y must be a vector")
  expect_error(fit_tree(1:2, as.difftime(1:2, units = "days")), "y holds durations")
  expect_error(fit_tree(1:2, c("a", "b"), mode = "regression"), "needs a numeric y")
  expect_error(RandomForest$new()$fit(mpg ~ ., mtcars), 'mode="regression"')
  huge <- bit64::as.integer64(c("9007199254740993", "1"))
  expect_error(fit_tree(1:2, huge, mode = "classification"), "too large for a class")
})

test_that("a label prototype gives a loaded model its type and level order back", {
  for (y in list(ordered(c("b", "a"), c("c", "b", "a")), 2:1, c(TRUE, FALSE), c("b", "a"))) {
    tree <- fit_tree(1:2, y, mode = "classification")
    loaded <- set_label_prototype(load_model(tree$to_bytes()), label_prototype(tree))
    expect_identical(loaded$predict(1:2), y)
    expect_identical(loaded$predict_proba(1:2), tree$predict_proba(1:2))
  }
  expect_error(set_label_prototype(loaded, factor("a")), "not all values")
  expect_error(set_label_prototype(loaded, integer()), "not all values")
  expect_null(label_prototype(fit_tree(1:2, 1:2)))
})

test_that("score is accuracy or R squared", {
  tree <- fit_tree(Species ~ ., iris, max_depth = 2)
  weights <- seq_len(150)
  right <- tree$predict(iris) == iris$Species
  expect_equal(tree$score(iris, iris$Species), 0.96)
  expect_equal(tree$score(iris, iris$Species, weights), sum(weights[right]) / sum(weights))
  expect_error(tree$score(iris[1:2, ], c("setosa", "")), "missing value")
  expect_identical(fit_tree(1:2, c(TRUE, FALSE))$score(1:2, c(1, 0)), 1)
  tree <- fit_tree(mpg ~ ., mtcars, max_depth = 2)
  by_leaf <- stats::lm(mtcars$mpg ~ factor(tree$apply(mtcars)))
  expect_equal(tree$score(mtcars, mtcars$mpg), summary(by_leaf)$r.squared)
  expect_identical(tree$score(mtcars, rep(1, 32)), 0)
  expect_error(tree$score(mtcars, 1:2), "has 2 values, but y_pred has 32")
  expect_error(tree$score(mtcars, rep(NA, 32)), "missing value")
  expect_error(tree$score(mtcars, mtcars$mpg, rep(-1, 32)), "sample_weight")
})

test_that("whole numbers as text are refused unless they look like codes", {
  y <- as.numeric(20:79)
  kind <- function(age) DecisionTree$new()$fit(data.frame(age = age), y)$schema()$kind
  expect_error(kind(as.character(y)), 'column "age" holds whole numbers as text')
  expect_identical(kind(factor(y)), "category")
  expect_identical(expect_silent(kind(as.character(y %% 12))), "category")
  expect_identical(kind(sprintf("%05d", y)), "category")
})

test_that("a text y of 0.0 and 1.0 is classes", {
  y <- rep(c("0.0", "1.0"), each = 5)
  expect_identical(DecisionTree$new()$fit(matrix(1:10), y)$predict(matrix(1:10)), y)
})

test_that("an argument for classes settles the mode", {
  rows <- data.frame(x = 1:60, y = rep(0:1, each = 30))
  for (given in list(list(loss = "log_loss"), list(metric = "auc"), list(class_weight = 1:2))) {
    fit <- function(...) do.call(vf_boost, c(list(y ~ x, rows, seed = 1, ...), given))$to_bytes()
    expect_identical(fit(), fit(mode = "classification"))
  }
})

test_that("an id is refused as y", {
  rows <- data.frame(x = 1:5000, id = paste0("id", 1:5000))
  for (fit in list(vf_tree, vf_forest, vf_boost)) {
    expect_error(fit(id ~ x, rows), "looks like an id")
  }
})
