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

test_that("a background gives the base value, and interactions add up to SHAP values", {
  flowers <- transform(iris, Species = factor(Species, rev(levels(Species))))
  model <- GradientBoosting$new(5)$fit(Species ~ ., flowers)
  against <- model$explain(flowers, background = flowers[1:60, ])
  raw <- predict(model, flowers, type = "raw")
  expect_equal(against$base_values[1, ], colMeans(raw[1:60, ]))
  expect_equal(against$base_values + apply(against$values, c(1, 3), sum), raw)
  pairs <- model$explain_interactions(flowers)
  expect_identical(pairs, aperm(pairs, c(1, 3, 2, 4)))
  expect_equal(apply(pairs, c(1, 2, 4), sum), model$explain(flowers)$values)
  expect_identical(dim(model$explain_interactions(flowers[0, ])), c(0L, 4L, 4L, 3L))
  expect_error(model$explain(flowers, flowers[-1]), "background")
  expect_error(model$explain(flowers, flowers[0, ]), "background")

  reasons <- model$reasons(flowers, top = 2)
  expect_named(reasons, c("row", "output", "rank", "column", "value", "contribution"))
  expect_identical(reasons$output, model$predict(flowers)[reasons$row])
  cells <- cbind(reasons$row, match(reasons$column, names(flowers)))
  expect_identical(reasons$value, as.matrix(flowers[1:4])[cells])
  values <- model$explain(flowers)$values
  expect_identical(reasons$contribution, values[cbind(cells, as.integer(reasons$output))])
})

test_that("reasons show cells as they were given, and only those that raise the score", {
  loans <- expand.grid(debt = c(5, 1e5), home = c("own", "rent"), stringsAsFactors = FALSE)
  tree <- DecisionTree$new()$fit(loans, 4.5 * (loans$debt > 5) + 2 * (loans$home == "rent"))
  expected <- data.frame(
    row = c(2L, 3L, 4L, 4L), rank = c(1L, 1L, 1L, 2L), column = c("debt", "home", "debt", "home"),
    value = c("100000", "rent", "100000", "rent"), contribution = c(4.5, 2, 4.5, 2)
  )
  expect_equal(tree$reasons(loans, background = loans[1, ]), expected)
  expect_equal(tree$reasons(loans[1, ]), expected[0, ])
  expect_equal(tree$reasons(loans[0, ]), expected[0, ])
  expect_identical(nrow(tree$reasons(loans[4, ], top = 1)), 1L)
  expect_error(tree$reasons(loans, top = 0), "top")
})

test_that("reasons serve sparse tables, several quantiles and offsets", {
  skip_if_not_installed("Matrix")
  X <- as.matrix(mtcars[-1])
  model <- GradientBoosting$new(5, loss = "quantile", quantile = c(0.1, 0.9), min_samples_leaf = 3)
  reasons <- model$fit(X, mtcars$mpg)$reasons(X, background = X)
  expect_setequal(reasons$output, c("10%", "90%"))
  sparse <- Matrix::Matrix(X, sparse = TRUE)
  expect_identical(model$reasons(sparse, background = sparse), reasons)
  counts <- DecisionTree$new(2, criterion = "poisson")$fit(carb ~ hp + offset(log(wt)), mtcars)
  expect_gt(nrow(counts$reasons(mtcars, background = mtcars["hp"])), 0)
})
