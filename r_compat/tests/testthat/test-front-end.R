days <- airquality

test_that("each call is its class, with defaults that give good answers", {
  kept <- days[!is.na(days$Ozone), ]
  tree <- DecisionTree$new(NULL, min_samples_leaf = 3, ccp_alpha = "cv_min", surrogates = 5)
  pairs <- list(
    list(vf_tree, tree),
    list(vf_forest, RandomForest$new(500, NULL, mode = "regression", oob_score = TRUE)),
    list(vf_boost, GradientBoosting$new())
  )
  for (pair in pairs) {
    model <- pair[[1]](Ozone ~ ., days, seed = 42)
    expect_identical(model$to_bytes(), pair[[2]]$fit(kept[-1], kept$Ozone)$to_bytes())
    expect_identical(nobs(model), nrow(kept))
  }
})

test_that("set.seed decides the model", {
  grow <- function(seed) withr::with_seed(seed, vf_forest(Species ~ ., iris, ntrees = 5))$to_bytes()
  expect_identical(grow(1), grow(1))
  expect_false(identical(grow(1), grow(2)))
})

test_that("weights, subset and na.action choose the rows that lm does", {
  formula <- log(Ozone) ~ Solar.R + factor(Month)
  line <- lm(formula, days, Day > 3, Wind, na.exclude)
  tree <- vf_tree(formula, days, Wind, Day > 3, na.exclude, ccp_alpha = 0)
  frame <- model.frame(line)
  expected <- DecisionTree$new(NULL, min_samples_leaf = 3, surrogates = 5)
  expected$fit(frame[2:3], frame[[1]], frame[[4]])
  expect_identical(tree$rules(), expected$rules())
  expect_identical(nobs(tree), nobs(line))
  expect_equal(fitted(tree) + residuals(tree), unname(fitted(line) + residuals(line)))
  expect_identical(is.na(predict(tree, type = "leaf")), unname(is.na(fitted(line))))
  expect_error(vf_tree(formula, days, na.action = na.fail), "missing values")
  expect_error(vf_tree(formula, days, 1:3), "153 rows, but weights has 3")
  expect_identical(nobs(vf_tree(mpg ~ wt, mtcars, subset = -(1:2))), 30L)
  expect_identical(nobs(vf_tree(mpg ~ wt, mtcars, subset = c("Valiant", "Fiat 128"))), 2L)
  expect_error(vf_tree(mpg ~ wt, mtcars, subset = 40), "row that data lacks")
})

test_that("a subset that is passed on through dots sees the variables where it was written", {
  least <- 0
  once <- function(...) vf_tree(mpg ~ hp, mtcars, ...)
  twice <- function(...) once(ccp_alpha = 0, ...)
  nested <- function(...) lapply(1, function(i) once(...))[[1]]
  for (grow in list(once, twice, nested)) {
    heavy <- function(least) grow(subset = wt > least)
    expect_identical(nobs(heavy(3)), sum(mtcars$wt > 3))
  }
  later <- function(...) function() once(...)
  expect_error(later(subset = wt > least)(), "function that has returned")
})

test_that("a default gives way to the arguments that rule it out", {
  formula <- carb ~ wt + offset(log(gear))
  expect_null(vf_boost(formula, mtcars, ntrees = 1, quantile = 0.5)$loss)
  formula <- am ~ wt + offset(log(gear))
  expect_null(vf_boost(formula, mtcars, ntrees = 1, mode = "classification")$loss)
  expect_null(vf_forest(mpg ~ wt, mtcars, ntrees = 2, bootstrap = 0)$oob_result)
})

test_that("a response of only spaces is missing", {
  blanks <- c("", " ", "\t\v", "\u00a0", "\u3000 ", iconv("\u00a0", "UTF-8", "latin1"), NA)
  flowers <- transform(iris, Species = replace(as.character(Species), 1:7, blanks))
  tree <- vf_tree(Species ~ ., flowers)
  expect_identical(nobs(tree), 143L)
  expect_identical(
    tree$importance("permutation", flowers), tree$importance("permutation", flowers[-(1:7), ])
  )
})

test_that("weights of another length are refused", {
  expect_error(vf_tree(mpg ~ wt, mtcars, weights = 1:3), "data has 32 rows, but weights has 3")
  tree <- vf_tree(Ozone ~ Wind, airquality)
  expect_error(
    tree$importance("permutation", airquality, sample_weight = 1:3),
    "X has 153 rows, but sample_weight has 3"
  )
})

test_that("variables and weights are found from inside functions", {
  grow <- function(formula, rows, w) vf_tree(formula, rows, weights = w, max_depth = 0)
  expect_equal(fitted(grow(mpg ~ wt, mtcars, 1:32))[[1]], weighted.mean(mtcars$mpg, 1:32))
  x <- 1:8
  expect_identical(predict(vf_tree(step ~ x, ccp_alpha = 0), list(x = c(0, 9))), c(0, 1))
})

test_that("an empty class is missing", {
  rows <- data.frame(x = 1:9, y = c("", rep(c("a", "b"), each = 4)))
  expect_identical(fitted(vf_tree(y ~ x, rows, ccp_alpha = 0)), rows$y[-1])
})

test_that("without newdata, a forest predicts out of bag and the others their own rows", {
  withr::local_seed(1)
  forest <- vf_forest(Species ~ ., iris, ntrees = 50)
  expect_identical(predict(forest, type = "prob"), forest$oob_prediction)
  expect_equal(mean(fitted(forest) == iris$Species), forest$oob_result)
  expect_identical(residuals(forest), as.double(fitted(forest) != iris$Species))
  expect_identical(predict(forest, type = "raw"), forest$oob_prediction)
  expect_error(predict(forest, ntrees = 9), "predicts out of bag")
  expect_error(predict(vf_forest(mpg ~ ., mtcars, intervals = TRUE), type = "interval"), "newdata")
  booster <- vf_boost(Species ~ ., iris, ntrees = 5)
  for (type in c("response", "class", "prob", "raw", "leaf")) {
    expect_identical(predict(booster, type = type), predict(booster, iris, type))
  }
})

test_that("offsets, survival times and several outputs work", {
  claims <- MASS::Insurance
  tree <- vf_tree(Claims ~ Age + offset(log(Holders)), claims, min_samples_leaf = 1, ccp_alpha = 0)
  line <- glm(Claims ~ Age + offset(log(Holders)), poisson, claims)
  expect_equal(fitted(tree), unname(fitted(line)))
  expect_equal(predict(tree, claims[1:3, ]), unname(fitted(line))[1:3])
  expect_equal(
    fitted(vf_boost(Claims ~ Age + offset(log(Holders)), claims, ntrees = 1)),
    fitted(vf_boost(Claims ~ Age + offset(log(Holders)), claims, ntrees = 1, loss = "poisson"))
  )
  expect_error(vf_boost(mpg ~ hp + offset(wt), mtcars, ntrees = 1), "needs its loss named")
  expect_error(vf_tree(mpg ~ hp + offset(wt), mtcars), "only for counts")
  lives <- vf_tree(survival::Surv(time, status) ~ ., survival::veteran, max_depth = 0)
  curve <- survival::survfit(survival::Surv(time, status) ~ 1, survival::veteran)
  expect_equal(predict(lives, type = "survival", times = 90)[[1]], summary(curve, 90)$surv)
  expect_error(residuals(lives), "no residuals")
  both <- vf_forest(cbind(mpg, power = log(hp)) ~ ., mtcars, ntrees = 50)
  expect_equal(fitted(both) + residuals(both), cbind(mpg = mtcars$mpg, power = log(mtcars$hp)))
})

test_that("update and prune give new models, and leave the old", {
  tree <- vf_tree(log(mpg) ~ ., mtcars[1:4], seed = 1, ccp_alpha = 0)
  before <- tree$to_bytes()
  expect_identical(deparse1(formula(tree)), "log(mpg) ~ cyl + disp + hp")
  smaller <- update(tree, sqrt(.) ~ . - cyl + log(hp), max_depth = 1)
  expected <- vf_tree(sqrt(log(mpg)) ~ disp + hp + log(hp), mtcars, max_depth = 1, ccp_alpha = 0)
  expect_identical(smaller$to_bytes(), expected$to_bytes())
  expect_identical(update(smaller, max_depth = NULL)$max_depth, NULL)

  grown <- rpart::rpart(log(mpg) ~ ., mtcars[1:4], cp = -1, minsplit = 2, minbucket = 3)
  expect_equal(fitted(rpart::prune(tree, cp = 0.05)), unname(predict(rpart::prune(grown, 0.05))))
  expect_length(unique(fitted(rpart::prune(tree, leaves = 2))), 2)
  expect_equal(residuals(tree$prune(9)), log(mtcars$mpg) - mean(log(mtcars$mpg)))
  expect_error(rpart::prune(tree), "one of cp, alpha and leaves")
  expect_identical(tree$to_bytes(), before)
})

test_that("a saved model has neither the table nor the caller's variables", {
  grow <- function(call_with) {
    secret <- stats::rnorm(1e5)
    power <- 2
    raise <- function(secret) secret^power
    rows <- as.data.frame(matrix(stats::rnorm(1e5), 500))
    call_with(V1 ~ . + raise(V2) + splines::bs(V3), transform(rows, V1 = V2^2))
  }
  direct <- function(formula, rows) vf_tree(formula, rows, max_depth = 2)
  by_value <- function(formula, rows) do.call(vf_tree, list(formula, rows, max_depth = 2))
  for (model in list(grow(direct), grow(by_value))) {
    bytes <- serialize(model, NULL)
    expect_lt(length(bytes), 1e5)
    new <- as.data.frame(matrix(1, 1, 200))
    ask <- function(bytes, new) {
      model <- unserialize(bytes)
      list(predict(model, new), residuals(model), try(predict(model, type = "leaf"), TRUE))
    }
    answers <- callr::r(ask, list(bytes, new))
    expect_identical(answers[1:2], list(predict(model, new), residuals(model)))
    expect_match(answers[[3]], "needs newdata")
  }
})

test_that("print answers the first questions", {
  withr::local_seed(1)
  tree <- expect_visible(vf_tree(Ozone ~ ., days))
  expect_visible(update(tree, max_depth = 1))
  expect_output(
    print(tree), "116 rows, by squared_error; 37 more.*Cross-validated error.*all rows: 42.13"
  )
  forest <- vf_forest(Species ~ ., iris)
  error <- format(mean(fitted(forest) != iris$Species), digits = 4)
  expect_output(print(forest), paste0("misclassified\\): ", error, ".*setosa +50 +0 +0"))
  numbers <- vf_forest(mpg ~ ., mtcars)
  expect_output(print(summary(numbers)), format(mean(residuals(numbers)^2), digits = 4))
  expect_output(print(vf_boost(mpg ~ ., mtcars)), "Held-out loss")
})

test_that("an argument of rpart or ranger is named with ours", {
  expect_error(vf_tree(mpg ~ ., mtcars, minbucket = 1), "use min_samples_leaf")
  expect_error(vf_forest(mpg ~ ., mtcars, num.trees = 1), "use ntrees")
  expect_error(vf_boost(mpg ~ ., mtcars, depth = 1), "use max_depth")
  expect_error(fitted(fit_tree(mpg ~ ., mtcars)), "needs a model from vf_tree")
})

test_that("an argument finds a column through get(), as in lm", {
  name <- "cyl"
  cyl <- rep(c(8, 0), c(10, 22))
  expect_identical(nobs(vf_tree(mpg ~ wt, mtcars, subset = get(name) > 4)), sum(mtcars$cyl > 4))
  bytes <- function(...) vf_tree(mpg ~ wt, mtcars, ..., seed = 1)$to_bytes()
  expect_identical(bytes(weights = get(name)), bytes(weights = mtcars$cyl))
  expect_identical(bytes(weights = "cyl"), bytes(weights = mtcars$cyl))
})

test_that("a wrong argument is named before its column is looked for", {
  expect_error(vf_forest(mpg ~ ., mtcars, case.weights = wt), "use weights")
  expect_error(vf_boost(mpg ~ ., mtcars, tim = wt), "subset, na.action, groups, time")
  expect_error(predict(vf_tree(mpg ~ wt, mtcars), mtcars, interval = "prediction"), "use type")
})
