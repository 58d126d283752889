# Automatic boosting, intervals and several quantiles, as they reach R.

test_that("with nothing set, boosting learns from 32 rows and says what it chose", {
  errors <- unlist(lapply(1:8, function(fold) {
    held <- seq(fold, 32, by = 8)
    GradientBoosting$new()$fit(mpg ~ ., mtcars[-held, ])$predict(mtcars[held, ]) - mtcars$mpg[held]
  }))
  expect_lt(sqrt(mean(errors^2)), 0.55 * sd(mtcars$mpg))

  model <- GradientBoosting$new(max_depth = 2)$fit(mpg ~ ., mtcars)
  expect_output(print(model), "max_depth 2, learning_rate")
  loaded <- load_model(model$to_bytes())
  expect_identical(list(loaded$ntrees, loaded$max_depth, loaded$mtry), list("auto", 2, "auto"))
})

test_that("intervals cover held-out rows", {
  training <- quakes[c(TRUE, FALSE), ]
  held <- quakes[c(FALSE, TRUE), ]
  forest <- RandomForest$new(mode = "regression", intervals = TRUE)
  for (model in list(forest, GradientBoosting$new(intervals = TRUE))) {
    bounds <- model$fit(depth ~ ., training)$predict_interval(held, coverage = 0.8)
    expect_identical(colnames(bounds), c("lower", "upper"))
    expect_equal(mean(held$depth >= bounds[, 1] & held$depth <= bounds[, 2]), 0.8, tolerance = 0.08)
    restored <- unserialize(serialize(model, NULL))
    expect_identical(predict(restored, held, type = "interval", coverage = 0.8), bounds)
  }
  expect_error(GradientBoosting$new(3)$fit(mpg ~ ., mtcars)$predict_interval(mtcars), "intervals")
})

test_that("several quantiles are named columns, which SHAP values add up to", {
  model <- GradientBoosting$new(20, quantile = c(0.9, 0.1))$fit(depth ~ ., quakes)
  bands <- model$predict(quakes)
  expect_identical(colnames(bands), c("90%", "10%"))
  expect_true(all(bands[, 1] >= bands[, 2]))
  expect_identical(model$predict_raw(quakes), bands)
  explained <- model$explain(quakes)
  expect_equal(explained$base_values + apply(explained$values, c(1, 3), sum), bands)
  expect_identical(dim(model$predict(quakes[1, ])), c(1L, 2L))
})
