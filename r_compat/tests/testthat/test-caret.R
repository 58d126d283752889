skip_if_not_installed("caret")
local_search_path()

table <- mixed_table(150)
X <- table[names(table) != "y"]
classes <- factor(ifelse(table$y > 3, "yes", "no"), c("yes", "no"))
fit_once <- caret::trainControl("none")
two_folds <- function(...) caret::trainControl("cv", 2, ...)

# train() attaches caret and its dependencies, and says so.
train <- function(...) suppressPackageStartupMessages(caret::train(...))

test_that("the first candidate of each method is the default model", {
  weights <- rep(1:3, 50)
  for (model in c("tree", "forest", "boost", "additive")) {
    for (y in list(table$y, classes)) {
      trained <- train(X, y, vf_caret(model), weights = weights, seed = 7, trControl = fit_once)
      direct <- get(paste0("vf_", model))(y ~ ., cbind(X, y), weights, seed = 7)
      expect_identical(predict(trained, X), predict(direct, X))
      importance <- caret::varImp(trained, scale = FALSE)$importance
      expect_identical(importance, data.frame(Overall = direct$importance()))
    }
    expect_identical(predict(trained, X, "prob"), as.data.frame(predict(direct, X, "prob")))
  }
})

test_that("a forest's first mtry is the default on a table of any width", {
  withr::local_seed(1)
  for (width in c(1, 2, 8, 26)) {
    wide <- as.data.frame(matrix(stats::rnorm(150 * width), 150))
    for (y in list(table$y, classes)) {
      grid <- vf_caret("forest")$grid(wide, y, 3)
      fit <- function(...) fitted(vf_forest(y ~ ., cbind(wide, y), ntrees = 3, seed = 1, ...))
      expect_identical(fit(mtry = grid$mtry[[1]]), fit())
      expect_equal(nrow(grid), min(width, 3))
    }
  }
})

test_that("resampled ROC areas are those of direct fits, for each row of a tuneGrid", {
  withr::local_seed(1)
  control <- two_folds(classProbs = TRUE, summaryFunction = caret::twoClassSummary)
  grid <- expand.grid(ntrees = c("auto", "5"), max_depth = 2, learning_rate = 0.3)
  trained <- train(
    X, classes, vf_caret(),
    metric = "ROC", tuneGrid = grid, trControl = control, seed = 1, min_samples_leaf = 4
  )
  area <- function(rows, ntrees) {
    model <- vf_boost(
      classes ~ ., cbind(X, classes)[rows, ],
      ntrees = ntrees, max_depth = 2, learning_rate = 0.3, seed = 1, min_samples_leaf = 4
    )
    shares <- split(predict(model, X[-rows, ], "prob")[, "yes"], classes[-rows])
    mean(sign(outer(shares$yes, shares$no, "-")) + 1) / 2
  }
  for (ntrees in list("auto", 5)) {
    expected <- mean(vapply(trained$control$index, area, 0, ntrees))
    expect_equal(trained$results$ROC[trained$results$ntrees == ntrees], expected)
  }
  expect_output(print(trained), "vectorforge GradientBoosting")
})

test_that("a formula works with factors, computed terms and na.pass", {
  days <- transform(airquality[!is.na(airquality$Ozone), ], Month = factor(Month))
  formula <- Ozone ~ log(Wind) + Solar.R + Month
  trained <- caret::train(
    formula, days,
    method = vf_caret("tree"), weights = Day, na.action = na.pass, trControl = fit_once, seed = 1
  )
  indicators <- stats::model.matrix(formula, model.frame(formula, days, na.action = na.pass))[, -1]
  direct <- vf_tree(Ozone ~ ., cbind(days["Ozone"], indicators), days$Day, seed = 1)
  expect_identical(predict(trained, days, na.action = na.pass), predict(direct, indicators))
  expect_identical(caret::predictors(trained), names(which(direct$importance() > 0)))
})

test_that("a random search follows set.seed, and its result survives saveRDS", {
  search <- function(model, seed) {
    withr::with_seed(seed, train(
      iris[1:4], iris$Species, vf_caret(model),
      tuneLength = 2, trControl = two_folds(search = "random")
    ))
  }
  for (model in c("tree", "additive", "boost", "forest")) {
    trained <- search(model, 1)
    expect_gt(max(trained$results$Accuracy), 0.85)
  }
  shares <- predict(trained, iris, "prob")
  expect_identical(predict(search("forest", 1), iris, "prob"), shares)
  expect_false(identical(predict(search("forest", 2), iris, "prob"), shares))
  path <- withr::local_tempfile()
  saveRDS(trained, path)
  expect_identical(predict(readRDS(path), iris, "prob"), shares)
})

test_that("a forest is tuned out of bag", {
  control <- caret::trainControl("oob")
  trained <- train(X, classes, vf_caret("forest"), ntrees = 40, seed = 1, trControl = control)
  score <- function(mtry) {
    vf_forest(classes ~ ., cbind(X, classes), mtry = mtry, ntrees = 40, seed = 1)$oob_result
  }
  expect_equal(trained$results$Accuracy, vapply(c(1, 3, 6), score, 0))
  expect_error(
    train(X, classes, vf_caret("forest"), ntrees = 2, oob_score = FALSE, trControl = control),
    "needs oob_score = TRUE"
  )
})

test_that("groups name a column, and a matrix may be sparse", {
  grouped <- cbind(X, id = rep(1:30, 5))
  trained <- train(grouped, table$y, vf_caret(), groups = "id", seed = 1, trControl = fit_once)
  direct <- vf_boost(y ~ ., table, groups = grouped$id, seed = 1)
  expect_identical(predict(trained, grouped), predict(direct, X))
  expect_error(
    train(X, table$y, vf_caret(), groups = grouped$id, trControl = fit_once), "name of a column"
  )

  sparse <- Matrix::Matrix(as.matrix(mtcars[-1]), sparse = TRUE)
  trained <- train(sparse, mtcars$mpg, vf_caret("tree"), seed = 1, trControl = fit_once)
  expect_identical(predict(trained, sparse), fitted(vf_tree(mpg ~ ., mtcars, seed = 1)))
})

test_that("an argument replaces an automatic setting of the grid, but not a number", {
  trained <- train(X, classes, vf_caret(), ntrees = 3, trControl = fit_once)
  expect_equal(trained$finalModel$rounds, 3)
  fails <- function(message, ...) {
    expect_error(train(X, classes, ..., trControl = fit_once), message)
  }
  fails("train\\(\\) tunes mtry", vf_caret("forest"), mtry = 2)
  fails("use ntrees", vf_caret("forest"), ntree = 2)
  fails('numbers or "auto"', vf_caret("additive"), tuneGrid = data.frame(pairs = "many"))
  expect_error(vf_caret("ranger"), 'model must be one of "tree", "forest"')
})

test_that("candidates are sorted from the simplest", {
  grid <- data.frame(max_depth = c("auto", "10", "2", "2"), min_samples_leaf = c(1, 1, 1, 9))
  expect_identical(vf_caret("tree")$sort(grid), grid[4:1, ])
})
