test_that("scores of numbers", {
  expect_identical(c(mse(1:2, c(1, 5)), rmse(c(0, 0), c(3, -3))), c(4.5, 3))
  peer <- lm(mpg ~ wt, mtcars)
  expect_equal(r2_score(mtcars$mpg, fitted(peer)), summary(peer)$r.squared)
  expect_identical(c(r2_score(c(1, 1), c(2, 2)), r2_score(c(1, 1), c(1, 1))), c(0, 1))
})

test_that("unequal lengths and missing values are errors", {
  for (score in list(mse, r2_score, accuracy_score, confusion_matrix)) {
    expect_error(score(1:4, 1:2), "y_true has 4 values, but y_pred has 2")
    expect_error(score(1:2, c(1, NA)), "y_pred has a missing value")
  }
})

test_that("the default positive is the later of two classes", {
  truth <- c("no", "yes", "yes")
  predicted <- c("no", "no", "yes")
  expect_identical(recall_score(truth, predicted), 0.5)
  expect_identical(recall_score(rev(truth), rev(predicted)), 0.5)
  expect_identical(recall_score(factor(truth, c("yes", "no")), predicted), 1)
  expect_identical(precision_score(truth, predicted, "no"), 0.5)
  expect_equal(f1_score(truth == "yes", c(0, 0, 1)), 2 / 3)
  expect_identical(precision_score(c(0, 0), c(0, 0)), 0)
  expect_error(f1_score(1:3, 1:3), "3 classes; give positive")
})

test_that("macro scores cover the classes in either argument", {
  scores <- vapply(list(macro_precision, macro_recall, macro_f1), function(f) f(c(1, 1), 1:2), 0)
  expect_equal(scores, c(1 / 2, 1 / 4, 1 / 3))
})

test_that("a confusion matrix equals table, in class order", {
  cm <- confusion_matrix(c(10, 2, 2), c(10, 10, 2))
  expect_identical(cm, unclass(table(Actual = c(10, 2, 2), Predicted = c(10, 10, 2))))
  expect_identical(accuracy_score(factor(c(10, 2, 2)), c(10, 10, 2)), 2 / 3)
  stats <- confusion_stats(cm)
  expect_identical(stats[1:2], list(accuracy = 2 / 3, precision = c(`2` = 1, `10` = 0.5)))
  expect_identical(stats$recall, c(`2` = 0.5, `10` = 1))
  expect_error(confusion_stats(cbind(1, 2)), "square matrix")
})

test_that("the plot shows shares or counts, and restores the margins", {
  withr::local_pdf(NULL)
  before <- graphics::par("mar")
  expect_identical(plot_confusion_matrix(rbind(c(1, 3), 0)), rbind(c(0.25, 0.75), 0))
  expect_identical(plot_confusion_matrix(matrix(5), normalize = FALSE), matrix(5))
  expect_identical(graphics::par("mar"), before)
})

test_that("weights in a score count as repeated rows, for every kind of model", {
  weights <- rep(0:3, 8)
  rows <- rep(seq_along(weights), weights)
  X <- mtcars[c("wt", "hp")]
  for (model in list(DecisionTree$new(2), KNN$new(3, "regression"), LinearRegression$new())) {
    predicted <- model$fit(X, mtcars$mpg)$predict(X)[rows]
    y <- mtcars$mpg[rows]
    expected <- 1 - sum((y - predicted)^2) / sum((y - mean(y))^2)
    expect_equal(model$score(X, mtcars$mpg, weights), expected)
  }
  y <- factor(mtcars$am + 0.5)
  for (model in list(DecisionTree$new(1), KNN$new(3))) {
    right <- model$fit(X, y)$predict(X) == y
    expect_equal(model$score(X, y, weights * 5e307), mean(right[rows]))
  }
  expect_identical(r2_score(c(1, 1, 5), c(1, 1, 0), c(1, 2, 0)), 1)
  for (bad in list(1, c(0, 0), c(1, -1), c(1, NA), c(1, Inf))) {
    expect_error(accuracy_score(1:2, 1:2, bad), "sample_weight must be")
  }
})

test_that("numbers match the levels that factor() gave them", {
  thirds <- c(1, 2, 2) / 3
  expect_identical(accuracy_score(factor(thirds), thirds), 1)
  expect_identical(recall_score(factor(thirds), thirds[c(1, 1, 2)], 2 / 3), 0.5)
})

test_that("labels are named as Python names them", {
  named <- function(labels) rownames(confusion_matrix(labels, labels))
  expect_identical(named(c(0.3, 0.1 + 0.2, 1e5)), c("0.3", "0.30000000000000004", "100000"))
  expect_identical(named(c(TRUE, FALSE)), c("FALSE", "TRUE"))
  expect_identical(named(as.Date("1945-05-08")), "1945-05-08")
  expect_identical(
    named(.POSIXct(c(0, 3600.25), "Asia/Tokyo")), c("1970-01-01", "1970-01-01 01:00:00.250000")
  )
})
