test_that("a full step of squared error is the tree", {
  table <- mixed_table()[c("size", "count", "day", "y")]
  boosted <- GradientBoosting$new(1, 3, 1, max_bins = NULL)$fit(y ~ ., table)
  tree <- DecisionTree$new(3, min_samples_leaf = 20)$fit(y ~ ., table)
  expect_equal(boosted$predict(table), tree$predict(table))
})

test_that("boosting on one factor converges to glm", {
  counts <- GradientBoosting$new(200, loss = "poisson", min_samples_leaf = 1)
  counts$fit(count ~ spray, InsectSprays)
  truth <- stats::glm(count ~ spray, "poisson", InsectSprays)
  expect_equal(counts$predict_raw(InsectSprays), unname(predict(truth)), tolerance = 1e-6)

  cars <- transform(mtcars, cyl = factor(cyl), am = am == 1)
  odds <- GradientBoosting$new(200, min_samples_leaf = 1)$fit(am ~ cyl, cars)
  truth <- stats::glm(am ~ cyl, "binomial", cars)
  expect_equal(predict(odds, cars, type = "raw"), unname(predict(truth)), tolerance = 1e-6)
})

test_that("scores and probabilities are in level order, and an unused level has no score", {
  y <- factor(iris$Species, c("virginica", "unused", "setosa", "versicolor"))
  model <- GradientBoosting$new(5)$fit(iris[1:4], y)
  scores <- model$predict_raw(iris)
  expect_identical(colnames(scores), levels(droplevels(y)))
  expect_identical(colnames(model$predict_proba(iris)), levels(y))
  expect_equal(model$predict_proba(iris)[, colnames(scores)], exp(scores) / rowSums(exp(scores)))
  expect_identical(levels(model$predict(iris)), levels(y))
})

test_that("the first rounds are a shorter fit", {
  for (generator in list(GradientBoosting, AdaBoost)) {
    long <- generator$new(9)$fit(Species ~ ., iris)
    short <- generator$new(2)$fit(Species ~ ., iris)
    expect_identical(long$predict(iris, ntrees = 2), short$predict(iris))
    expect_identical(long$predict_proba(iris, ntrees = 2), short$predict_proba(iris))
    expect_identical(predict(long, iris, "prob", ntrees = 2), short$predict_proba(iris))
    expect_error(long$predict(iris, ntrees = 10), "ntrees")
    expect_error(predict(long, iris, "leaf", ntrees = 2), "ntrees")
  }
})

test_that("every form of a validation set gives one history", {
  table <- mixed_table()
  train <- table[1:200, ]
  held <- table[201:300, rev(names(table))]
  model <- GradientBoosting$new(300, learning_rate = 0.7, early_stopping_rounds = 3)
  history <- model$fit(train[1:6], train$y, validation = list(held, held$y))$history()
  expect_named(history, c("round", "training", "validation"))
  expect_identical(model$rounds, which.min(history$validation) - 1L)
  expect_identical(max(history$round), model$rounds + 3L)
  expect_equal(min(history$validation), mean((model$predict(held) - held$y)^2))
  for (validation in list(held, list(X = held, y = held$y), list(held, held$y, rep(2, 100)))) {
    expect_equal(model$fit(y ~ ., train, validation = validation)$history(), history)
  }
})

test_that("a bad validation set is named", {
  fit <- function(given) GradientBoosting$new(2)$fit(iris[1:2], iris$Species, validation = given)
  for (validation in list(iris, iris[1:2], list(iris), list(y = iris$Species, X = iris), 1:2)) {
    expect_error(fit(validation), "validation must be")
  }
  expect_error(fit(list(iris[-1], iris$Species)), "validation set.*Sepal.Length")
  expect_error(fit(list(iris, rep("rose", 150))), "validation set.*rose")
})

test_that("the history is drawn", {
  model <- GradientBoosting$new(20, early_stopping_rounds = 3)$fit(y ~ ., mixed_table())
  withr::local_pdf(NULL)
  expect_identical(model$plot_history(), model)
  losses <- unlist(model$history()[-1])
  expect_equal(graphics::par("usr")[3:4], grDevices::extendrange(losses, f = 0.04))
})

test_that("AdaBoost's first stump has the say that its error earns", {
  model <- AdaBoost$new(3)
  expect_null(model$tree_weights)
  expect_null(model$tree_errors)
  model$fit(Species ~ ., iris)
  expect_equal(model$tree_errors[[1]], 1 / 3)
  expect_equal(model$tree_weights, log(2 * (1 - model$tree_errors) / model$tree_errors))
  expect_error(model$tree_weights <- 1, "cannot be set")
  expect_true(all(is.finite(AdaBoost$new(200, 1, 3)$fit(Species ~ ., iris)$tree_weights)))
})

test_that("boosted models survive files and copies, and refit to the same bytes", {
  table <- mixed_table()
  for (model in list(GradientBoosting$new(5, max_bins = NULL), AdaBoost$new(5, loss = "square"))) {
    model$fit(y ~ ., table)
    copies <- list(load_model(model$to_bytes()), unserialize(serialize(model, NULL)), model$copy())
    for (copy in copies) {
      expect_identical(copy$predict(table), model$predict(table))
      expect_identical(copy$fit(y ~ ., table)$to_bytes(), model$to_bytes())
    }
    expect_output(print(summary(model)), class_name(model))
  }
})
