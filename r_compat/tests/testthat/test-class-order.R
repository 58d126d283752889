# "high" sorts before "low", so these factors declare an order that is not the sorted one.
cars <- mtcars[c("wt", "hp")]
thirst <- factor(ifelse(mtcars$mpg > 20, "low", "high"), c("low", "high"))
three <- cut(-mtcars$mpg, 3, c("low", "mid", "high"))
booster <- function(...) GradientBoosting$new(10, min_samples_leaf = 3, ...)
tree_models <- list(
  function(...) DecisionTree$new(2, ...),
  function(...) RandomForest$new(10, 2, ...),
  function(...) AdaBoost$new(5, ...),
  booster
)

test_that("monotonic_cst constrains the later level, which is the one that glm models", {
  expect_gt(stats::coef(stats::glm(thirst ~ wt, stats::binomial, cars))[["wt"]], 0)
  grid <- data.frame(wt = seq(1, 6, 0.1))
  for (make in tree_models) {
    high <- make(monotonic_cst = 1)$fit(cars["wt"], thirst)$predict_proba(grid)[, "high"]
    expect_false(is.unsorted(high))
    expect_gt(diff(range(high)), 0.3)
  }
})

test_that("a booster's scores, leaves and SHAP values are the log-odds of the later level", {
  model <- booster()$fit(cars, thirst)
  as_text <- booster()$fit(cars, as.character(thirst))
  expect_equal(stats::plogis(model$predict_raw(cars)), model$predict_proba(cars)[, "high"])
  expect_identical(model$predict_proba(cars), as_text$predict_proba(cars)[, 2:1])
  expect_identical(model$splits()$value, -as_text$splits()$value)
  shap <- model$explain(cars)
  expect_equal(shap$base_values + rowSums(shap$values), model$predict_raw(cars))
  expect_gt(stats::cor(shap$values[, "wt"], cars$wt), 0.5)
})

test_that("every result with a column for each class follows the levels", {
  forest <- RandomForest$new(10, oob_score = TRUE)$fit(cars, three)
  expect_identical(colnames(forest$oob_prediction), levels(three))
  for (model in list(DecisionTree$new()$fit(cars, three), forest, booster()$fit(cars, three))) {
    expect_identical(model$classes, factor(levels(three), levels(three)))
    raw <- predict(model, cars, type = "raw")
    expect_identical(colnames(raw), levels(three))
    expect_identical(max.col(raw, "first"), as.integer(model$predict(cars)))
    shap <- model$explain(cars)
    expect_identical(dimnames(shap$values)[[3]], levels(three))
    expect_equal(shap$base_values + apply(shap$values, c(1, 3), sum), raw)
  }
})

test_that("weights without names follow the levels that occur", {
  y <- factor(three, c("low", "unused", "mid", "high"))
  for (make in tree_models) {
    model <- make(class_weight = c(1, 2, 8))$fit(cars, y)
    by_row <- make()$fit(cars, y, c(1, 2, 8)[three])
    expect_identical(model$predict_proba(cars), by_row$predict_proba(cars))
    named <- make(class_weight = c(high = 8, mid = 2))$fit(cars, y)
    expect_identical(named$to_bytes(), model$to_bytes())
  }
})

test_that("a loaded classifier has the same levels and probability columns", {
  others <- list(
    KNN$new(3), LogisticRegression$new(), SoftmaxRegression$new(),
    Pipeline$new(list(StandardScaler$new(), Pipeline$new(list(KNN$new(3)))))
  )
  for (y in list(thirst, as.ordered(thirst), factor(thirst, c("low", "unused", "high")))) {
    for (model in c(lapply(tree_models, function(make) make()), others)) {
      loaded <- load_model(model$fit(cars, y)$to_bytes())
      expect_identical(attributes(loaded$predict(cars)), attributes(y))
      expect_identical(loaded$predict(cars), model$predict(cars))
      expect_identical(loaded$predict_proba(cars), model$predict_proba(cars))
      expect_identical(loaded$to_bytes(), model$to_bytes())
    }
  }
})

test_that("a loaded model's weights stay with their classes in a refit", {
  for (y in list(three, as.character(three))) {
    stored <- bytes_of(cars, y, max_depth = 0, class_weight = c(mid = 2, high = 8))
    expected <- c(prop.table(table(three) * c(1, 2, 8)))
    for (again in list(three, as.character(three))) {
      shares <- load_model(stored)$fit(cars, again)$predict_proba(cars)
      expect_equal(shares[1, levels(three)], expected)
    }
    expect_identical(load_model(stored)$fit(cars, y)$to_bytes(), stored)
  }
})

test_that("sorted levels give the bytes of text", {
  text <- as.character(thirst)
  for (y in list(factor(text), ordered(text), factor(text, c("high", "idle", "low")))) {
    expect_identical(bytes_of(cars, y), bytes_of(cars, text))
  }
})

test_that("a warm start cannot reverse a constraint", {
  forest <- RandomForest$new(2, monotonic_cst = c(wt = 1), warm_start = TRUE)$fit(cars, thirst)
  forest$ntrees <- 4
  expect_error(forest$fit(cars, as.character(thirst)), "order of its classes has changed")
})
