train <- withr::with_seed(1, data.frame(a = rnorm(80), b = rnorm(80), id = 1:20, y = rnorm(80)))
predictors <- function(...) vf_tree(..., ccp_alpha = 0)$feature_names

test_that("the response is not among the predictors, however it is written", {
  expected <- attr(terms(lm(train$y ~ ., train)), "term.labels")
  name <- "y"
  cells <- as.matrix(train)
  formulas <- list(
    train$y ~ ., train[["y"]] ~ ., train[, "y"] ~ ., train[, 4] ~ ., train[[name]] ~ .,
    train[, ncol(train), drop = TRUE] ~ ., abs(train$y) ~ ., cells[, "y"] ~ ., train[1:80, ]$y ~ .
  )
  for (formula in formulas) {
    expect_identical(predictors(formula, train), expected)
    expect_identical(DecisionTree$new()$fit(formula, train)$feature_names, expected)
  }
  long <- setNames(train, c("a", "b", "id", "yield"))
  expect_identical(predictors(long$y ~ ., long), expected)
  expect_identical(predictors(cbind(train$y, train[, 1]) ~ ., train), c("b", "id"))
  expect_identical(predictors(cells[, c("y", "a")] ~ ., train), c("b", "id"))
})

test_that("a survival response leaves the predictors that coxph has", {
  lung <- survival::lung
  formula <- survival::Surv(lung$time, lung$status) ~ .
  expect_identical(predictors(formula, lung), names(coef(survival::coxph(formula, lung))))
})

test_that("a minus removes a column, however it is written", {
  expected <- attr(terms(lm(y ~ . - b, train)), "term.labels")
  for (formula in list(y ~ . - train$b, y ~ . - train[["b"]], y ~ . - train[, 2])) {
    expect_identical(predictors(formula, train), expected)
  }
  expect_identical(predictors(y ~ . - abs(train$b), train), c("a", "b", "id"))
  expect_error(predictors(y ~ . - train$typo, train), "typo")
})

test_that("a column that only labels the groups leaves the dot", {
  fit <- function(...) vf_tree(..., seed = 1)$to_bytes()
  expected <- fit(y ~ a + b, train, groups = id)
  expect_identical(fit(y ~ ., train, groups = factor(id)), expected)
  expect_identical(fit(y ~ ., train, groups = train$id), expected)
  expect_identical(fit(y ~ ., train, groups = train[, 3]), expected)
  expect_identical(fit(y ~ . + cluster(factor(train$id)), train), expected)
  forest <- RandomForest$new(2, mode = "regression")$fit(y ~ ., train, groups = train[["id"]])
  expect_identical(forest$feature_names, c("a", "b"))
  expect_identical(vf_tree(y ~ a + id, train, groups = train$id)$feature_names, c("a", "id"))
  expect_identical(vf_tree(y ~ ., train, groups = round(4 * a))$feature_names, c("a", "b", "id"))
})

test_that("survival's special terms are refused by name", {
  for (name in c("strata", "survival::strata", "tt", "frailty", "frailty.t", "pspline", "ridge")) {
    formula <- as.formula(paste0("survival::Surv(time, status) ~ age * ", name, "(sex)"))
    message <- paste0(name, "(sex) is not supported")
    expect_error(vf_tree(formula, survival::lung), message, fixed = TRUE)
  }
  ridge <- function(x) abs(x)
  expect_identical(predictors(y ~ ridge(a), train), "ridge(a)")
})

test_that("model.frame gives the rows of other data, as for lm", {
  formula <- log(Ozone) ~ Wind + sqrt(Temp)
  tree <- vf_tree(formula, airquality[1:80, ])
  line <- lm(formula, airquality[1:80, ])
  new <- airquality[81:153, ]
  theirs <- model.frame(line, data = new)
  expect_equal(c(model.frame(tree, data = new)[names(theirs)]), c(theirs))
  expect_identical(model.frame(tree, new, subset = Month == 9)$Wind, tail(theirs$Wind, 29))
  expect_error(model.frame(tree, new, xlev = 1), "takes only")
})
