# A y of several columns, and boosting's groups and warm start.

cars <- transform(mtcars, gear = factor(gear, 5:3), am = am == 1)

test_that("numbers come back as a matrix with y's names", {
  for (model in list(DecisionTree$new(2), RandomForest$new(mode = "auto", oob_score = TRUE))) {
    predicted <- model$fit(cbind(mpg, hp) ~ ., cars)$predict(cars)
    expect_identical(dimnames(predicted), list(NULL, c("mpg", "hp")))
    scores <- c(r2_score(cars$mpg, predicted[, 1]), r2_score(cars$hp, predicted[, 2]))
    expect_equal(model$score(cars, cars), mean(scores))
    shap <- model$explain(cars)
    expect_equal(shap$base_values + apply(shap$values, c(1, 3), sum), predicted)
    expect_identical(load_model(model$to_bytes())$predict(cars), predicted)
    expect_true(all(c("value_mpg", "value_hp") %in% names(model$splits())))
  }
  expect_identical(dim(model$oob_prediction), c(32L, 2L))
  tree <- DecisionTree$new(1)$fit(cars["wt"], as.matrix(cars[c("mpg", "hp")]))
  expect_equal(tree$predict(cars)[, "hp"], ave(cars$hp, tree$apply(cars)))
  booster <- GradientBoosting$new()$fit(cbind(mpg, hp) ~ wt, cars)
  alone <- GradientBoosting$new()$fit(hp ~ wt, cars)
  expect_identical(booster$predict(cars)[, "hp"], alone$predict(cars))
})

test_that("classes come back as a data frame in y's types", {
  y <- data.frame(gear = cars$gear, am = cars$am)
  tree <- DecisionTree$new(NULL)$fit(cars[c("wt", "qsec")], y)
  for (model in list(tree, load_model(tree$to_bytes()), tree$prune(0))) {
    expect_identical(model$predict(cars), y)
    expect_identical(model$score(cars, y), 1)
    expect_identical(lapply(model$predict_proba(cars), colnames)$gear, c("5", "4", "3"))
  }
  expect_identical(tree$classes$gear, factor(5:3, 5:3))
  expect_identical(tree$splits()$value_am[[1]], FALSE)
  expect_error(tree$fit(cbind(mpg, am) ~ wt, cars), "both numbers and classes")
})

test_that("groups of columns go by name or by position from 1", {
  fit <- function(groups) {
    model <- GradientBoosting$new(5, min_samples_leaf = 2, interaction_cst = groups)
    model$fit(mpg ~ wt + hp + qsec, cars)
  }
  bytes <- fit(list(c("wt", "qsec"), "hp"))$to_bytes()
  expect_identical(fit(list(c(1, 3), 2))$to_bytes(), bytes)
  expect_identical(load_model(bytes)$interaction_cst, list(c("wt", "qsec"), "hp"))
  expect_error(fit(list(0:1)), "not one of X's 3 columns")
  expect_error(fit(c("wt", "hp")), "must be a list")
})

test_that("a booster's warm start keeps its classes on rows that lack one", {
  model <- GradientBoosting$new(3, warm_start = TRUE)$fit(Species ~ ., iris)
  model$ntrees <- 6
  expect_identical(
    model$copy()$fit(Species ~ ., iris)$to_bytes(),
    GradientBoosting$new(6)$fit(Species ~ ., iris)$to_bytes()
  )
  model$fit(Species ~ ., droplevels(iris[51:150, ]))
  expect_identical(model$classes, unique(iris$Species))
  expect_identical(model$rounds, 6L)
})
