test_that("one tree on all rows and columns is the single tree", {
  forest <- RandomForest$new(1, 3, 4, "regression", bootstrap = FALSE)$fit(mag ~ ., quakes)
  expect_equal(forest$predict(quakes), fit_tree(mag ~ ., quakes, max_depth = 3)$predict(quakes))
})

test_that("a prediction is the mean of the leaves that apply names", {
  forest <- RandomForest$new(5, mode = "regression")$fit(mpg ~ ., mtcars)
  splits <- forest$splits()
  leaves <- forest$apply(mtcars)
  values <- sapply(1:5, function(i) splits$value[splits$tree == i - 1][leaves[, i] + 1])
  expect_equal(forest$predict(mtcars), rowMeans(values))
})

test_that("threads and growing on do not change the bytes", {
  table <- mixed_table(5000)
  grow <- function(ntrees, ...) {
    RandomForest$new(ntrees, mode = "regression", ...)$fit(y ~ ., table)
  }
  expected <- grow(20, n_jobs = 1)$to_bytes()
  expect_identical(grow(20, n_jobs = 2)$to_bytes(), expected)
  forest <- grow(10, warm_start = TRUE)
  forest$ntrees <- 20
  expect_identical(forest$fit(y ~ ., rev(table))$to_bytes(), expected)
  forest$ntrees <- 5
  expect_error(forest$fit(y ~ ., table), "ntrees is below the 20")
  expect_error(grow(1, warm_start = NA), "warm_start must be")
})

test_that("out-of-bag results agree with each other, in level order", {
  y <- factor(iris$Species, rev(levels(iris$Species)))
  forest <- RandomForest$new(oob_score = TRUE, oob_importance = TRUE)$fit(iris[1:4], y)
  shares <- forest$oob_prediction
  expect_identical(colnames(shares), levels(y))
  expect_equal(forest$oob_result, mean(colnames(shares)[max.col(shares, "last")] == y))
  expect_gt(forest$oob_result, 0.9)
  expect_match(names(which.max(forest$importance("permutation"))), "Petal")

  forest <- RandomForest$new(mode = "regression", oob_score = TRUE)$fit(mpg ~ ., mtcars)
  error <- sum((forest$oob_prediction - mtcars$mpg)^2)
  expect_equal(forest$oob_result, 1 - error / sum((mtcars$mpg - mean(mtcars$mpg))^2))
})

test_that("what was not asked for is absent", {
  forest <- RandomForest$new(2, mode = "regression")$fit(mpg ~ ., mtcars)
  expect_null(forest$oob_result)
  expect_null(forest$oob_prediction)
  expect_error(forest$importance("permutation"), "oob_importance")
  expect_error(forest$predict_quantiles(mtcars, 0.5), "keep_targets")
  expect_error(forest$predict_proba(mtcars), "needs a classifier")
})

test_that("prediction intervals cover held-out rows", {
  withr::local_seed(3)
  x <- stats::runif(4000)
  y <- 5 * x + stats::rnorm(4000, sd = 0.2 + x)
  held <- 1:2000
  forest <- RandomForest$new(mode = "regression", min_samples_leaf = 30, keep_targets = TRUE)
  bounds <- forest$fit(x[-held], y[-held])$predict_quantiles(x[held], c(0.05, 0.95))
  expect_identical(colnames(bounds), c("5%", "95%"))
  expect_equal(mean(y[held] >= bounds[, 1] & y[held] <= bounds[, 2]), 0.9, tolerance = 0.04)
  expect_identical(predict(forest, x[held], "quantiles", c(0.05, 0.95)), bounds)
})

test_that("a forest without a seed grows on with the one that it drew", {
  forest <- RandomForest$new(3, seed = NULL, oob_score = TRUE, warm_start = TRUE)
  drawn <- load_model(forest$fit(Species ~ ., iris)$to_bytes())$seed
  forest$ntrees <- 6
  at_once <- RandomForest$new(6, seed = drawn, oob_score = TRUE)$fit(Species ~ ., iris)
  expect_identical(forest$fit(Species ~ ., iris)$to_bytes(), at_once$to_bytes())
  expect_null(forest$seed)
})

test_that("warm_start must be a flag", {
  for (value in list("no", "1", NULL, NA, 2, c(TRUE, TRUE))) {
    expect_error(RandomForest$new(warm_start = value)$fit(1:2, 0:1), "must be TRUE or FALSE")
  }
})
