# The habits that users bring from other libraries.

test_that("another library's argument gets an error that names ours", {
  ours <- c(
    n_estimators = "ntrees", nrounds = "ntrees", num.trees = "ntrees", random_state = "seed",
    num_leaves = "max_leaf_nodes", minsplit = "min_samples_split"
  )
  for (theirs in names(ours)) {
    given <- stats::setNames(list(5), theirs)
    advice <- paste0(' has no argument "', theirs, '"; use ', ours[[theirs]])
    expect_error(do.call(RandomForest$new, given), paste0("^RandomForest", advice))
    expect_error(do.call(vf_forest, c(list(mpg ~ ., mtcars), given)), paste0("^vf_forest", advice))
  }
  expect_error(GradientBoosting$new(eta = 0.1), "use learning_rate")
  expect_error(vf_boost(mpg ~ ., mtcars, eval_set = mtcars), "use validation")
  expect_error(vf_boost(mpg ~ ., mtcars, sample_weight = 1), "use weights")
  expect_error(vf_tree(mpg ~ ., mtcars, callbacks = list()), "its arguments are .*max_depth")
})

test_that("an argument in the wrong call is sent to the right one", {
  model <- GradientBoosting$new(2)
  expect_error(model$fit(mpg ~ ., mtcars, eval_set = mtcars), "\\$fit has no .* use validation")
  expect_error(model$fit(mpg ~ ., mtcars, nrounds = 5), "give ntrees to the constructor")
  expect_error(GradientBoosting$new(callbacks = list()), "give it to fit")
  model$fit(mpg ~ ., mtcars)
  expect_error(model$predict(mtcars, num_iteration = 1), "use ntrees")
  expect_error(predict(model, mtcars, num.trees = 1), "use ntrees")
})

test_that("the start of a name is not taken for a name that means something else", {
  model <- GradientBoosting$new(early_stopping = TRUE)
  expect_error(model$fit(mpg ~ ., mtcars), "early_stopping_rounds must be a number")
  expect_error(vf_boost(mpg ~ ., mtcars, early_stopping = TRUE), "use early_stopping_rounds")
})

test_that("mtry takes a share of the columns", {
  for (grow in list(vf_forest, vf_boost)) {
    predicted <- function(mtry) {
      model <- grow(mpg ~ ., mtcars, ntrees = 5, min_samples_leaf = 2, mtry = mtry, seed = 1)
      predict(model, mtcars)
    }
    expect_identical(predicted(0.3), predicted(3))
    expect_false(identical(predicted(0.3), predicted(5)))
    expect_error(predicted(2.5), "a whole number of columns, or a share")
  }
})

test_that("chosen_params has what an automatic fit chose", {
  model <- GradientBoosting$new(max_depth = 2)
  expect_null(model$chosen_params)
  chosen <- model$fit(mpg ~ ., mtcars)$chosen_params
  expect_true(all(lengths(chosen) == 1))
  expect_equal(chosen$ntrees, model$rounds)
  expect_equal(chosen$booster1_max_depth, 2)
  expect_identical(load_model(model$to_bytes())$chosen_params, chosen)
  expect_length(GradientBoosting$new(2)$fit(mpg ~ ., mtcars)$chosen_params, 0)
  expect_error(model$chosen_params <- list(), "cannot be set")
})
