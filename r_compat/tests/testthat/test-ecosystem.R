forest <- vf_forest(Species ~ ., iris, ntrees = 30, seed = 1)
booster <- vf_boost(log(Ozone) ~ ., airquality, ntrees = 20, seed = 1)

test_that("broom tidies, glances and augments", {
  skip_if_not_installed("broom")
  tidied <- broom::tidy(forest)
  expect_identical(tidied$importance, unname(forest$importance()[tidied$term]))
  expect_identical(broom::glance(forest)$oob_score, forest$oob_result)
  expect_identical(
    as.list(broom::glance(booster)[c("nobs", "ntrees")]), list(nobs = 116L, ntrees = 20L)
  )

  own <- broom::augment(forest)
  expect_identical(own$.fitted, fitted(forest))
  expect_identical(own$.probability_virginica, forest$oob_prediction[, "virginica"])
  expect_identical(broom::augment(forest, iris)$.fitted, fitted(forest))
  expect_identical(broom::augment(booster, airquality)$Ozone, c(stats::na.omit(airquality$Ozone)))
  expect_error(broom::augment(forest, head(iris)), "others are newdata")
  new <- broom::augment(booster, newdata = airquality)
  expect_identical(new$.resid, log(airquality$Ozone) - predict(booster, airquality))
  expect_named(
    broom::augment(booster, newdata = airquality[-1]), c(names(airquality)[-1], ".fitted")
  )
  excluded <- vf_tree(Ozone ~ ., airquality, na.action = na.exclude)
  expect_identical(broom::augment(excluded)$.resid, c(stats::na.omit(residuals(excluded))))
  expect_identical(broom::augment(fit_tree(iris[1:4], iris$Species), iris)$.fitted, iris$Species)
})

test_that("vip finds the model's importance, and agrees on permutations", {
  skip_if_not_installed("vip")
  scores <- vip::vi(forest)
  expect_identical(scores$Importance, unname(sort(forest$importance(), decreasing = TRUE)))
  withr::local_pdf(NULL)
  expect_s3_class(vip::vip(forest), if (utils::packageVersion("vip") < "0.5.0") "ggplot" else "vi")
  theirs <- withr::with_seed(1, vip::vi_permute(
    forest,
    train = iris, target = "Species", metric = "accuracy", pred_wrapper = predict, nsim = 30
  ))
  ours <- vip::vi_model(forest, type = "permutation", X = iris, repeats = 100)
  expect_equal(ours$Importance, unname(theirs$Importance), tolerance = 0.1)
})

test_that("DALEX explains each kind of model, and agrees on partial dependence", {
  skip_if_not_installed("DALEX")
  days <- stats::na.omit(airquality)
  explainer <- DALEX::explain(booster, days[-1], log(days$Ozone), verbose = FALSE)
  expect_identical(explainer$model_info$type, "regression")
  ours <- booster$partial_dependence(days, "Temp", 5)
  theirs <- DALEX::model_profile(explainer, "Temp", NULL, variable_splits = ours["Temp"])
  expect_equal(theirs$agr_profiles[["_yhat_"]], ours$prediction)

  several <- DALEX::explain(forest, iris[1:4], iris$Species, verbose = FALSE)
  expect_identical(several$model_info$type, "multiclass")
  expect_identical(several$y_hat, predict(forest, iris, "prob"))
  tree <- vf_tree(factor(am, 1:0) ~ wt, mtcars)
  two <- DALEX::explain(tree, mtcars["wt"], 1 - mtcars$am, verbose = FALSE)
  expect_identical(two$y_hat, predict(tree, mtcars, "prob")[, "0"])
  expect_gt(DALEX::model_performance(two)$measures$auc, 0.8)
})

test_that("rmse serves yardstick's calls, whichever package is attached last", {
  skip_if_not_installed("yardstick")
  expected <- sqrt(mean((mtcars$mpg - mtcars$wt)^2))
  expect_equal(rmse(mtcars, truth = mpg, estimate = wt)$.estimate, expected)
  expect_equal(rmse(mtcars, mpg, wt)$.estimate, expected)
  scores <- yardstick::metric_set(rmse, yardstick::mae)(mtcars, mpg, estimate = wt)
  expect_equal(scores$.estimate, c(expected, mean(abs(mtcars$mpg - mtcars$wt))))
  score <- callr::r(function() {
    library(vectorforge)
    library(yardstick)
    rmse(mtcars, "mpg", "wt")$.estimate
  })
  expect_equal(score, rmse(mtcars$mpg, mtcars$wt))
})
