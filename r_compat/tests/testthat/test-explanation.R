test_that("an AND of two columns is shared as Shapley shares it", {
  X <- expand.grid(a = 0:1, b = 0:1, unused = 0:1)
  explanation <- fit_tree(X, X$a * X$b * 8)$explain(X[c(4, 1, 2), 3:1])
  expect_equal(explanation$base_values, rep(2, 3))
  expect_equal(explanation$values, cbind(a = c(3, -1, 1), b = c(3, -1, -3), unused = 0))
  expect_named(explanation$data, names(X))
})

test_that("values add up to the raw prediction", {
  table <- mixed_table()
  models <- list(DecisionTree$new(), RandomForest$new(5, mode = "auto"), GradientBoosting$new(5))
  for (model in models) {
    for (y in list(table$y, table$y > 3, cut(table$y, 3, c("low", "mid", "high")))) {
      explanation <- model$fit(table[1:6], y)$explain(table)
      values <- explanation$values
      sums <- if (is.matrix(values)) rowSums(values) else apply(values, c(1, 3), sum)
      expect_equal(explanation$base_values + sums, predict(model, table, "raw"), tolerance = 1e-12)
      expect_identical(colnames(values), names(table)[1:6])
    }
  }
})

test_that("one row and no rows keep their shape", {
  tree <- fit_tree(iris[1:4], iris$Species)
  expect_identical(dim(tree$explain(iris[1, ])$values), c(1L, 4L, 3L))
  expect_identical(dim(tree$explain(iris[0, ])$base_values), c(0L, 3L))
  expect_identical(dim(fit_tree(1:8, step)$explain(3)$values), c(1L, 1L))
})

test_that("AdaBoost has no explanation", {
  expect_error(AdaBoost$new(2)$fit(Species ~ ., iris)$explain(iris), "AdaBoost")
})
