plain <- sin(1:12)
noise <- cos(3 * 1:12)
shares <- (1:12 * 5) %% 13 / 13
one_row <- 1:12 == 3

test_that("a dense fit is finite and can be saved, or it names the column", {
  columns <- list(
    one_row * 1e-317, one_row * 5e-324, shares * 1e-300, shares * 1e154, one_row * 1.7e308,
    shares * 1.7e308, rep(1.7e308, 12)
  )
  regressors <- c(LinearRegression$new(), lapply(c(1e-300, 1, 1e308), RidgeRegression$new))
  check <- function(model, X, y, named) {
    failure <- tryCatch(is.null(model$fit(X, y)), error = conditionMessage)
    if (is.character(failure)) {
      return(expect_match(failure, named))
    }
    loaded <- load_model(model$to_bytes())
    values <- if (is_own(model, "PCA")) {
      c(loaded$transform(X), model$explained_variance)
    } else {
      c(loaded$predict(X), model$coef, model$intercept)
    }
    expect_true(all(is.finite(values)))
  }
  for (odd in columns) {
    for (X in list(cbind(odd, plain), cbind(odd, x = as.data.frame(sin(outer(1:12, 1:14)))))) {
      for (model in regressors) {
        check(model, X, noise, 'column "odd"')
        check(model, X, shares * 1.7e308, 'column "')
      }
      for (model in c(LogisticRegression$new(), SoftmaxRegression$new(), PCA$new(1))) {
        check(model, X, noise > 0, 'column "odd"')
      }
    }
  }
})

test_that("huge values give the fit that lm gives on small ones", {
  expected <- unname(stats::coef(stats::lm(rev(shares) ~ shares)))
  for (padding in c(0, 14)) {
    X <- cbind(shares * 1e308, matrix(0, 12, padding))
    model <- RidgeRegression$new(1)$fit(X, rev(shares) * 1e308)
    expect_equal(unname(c(model$intercept / 1e308, model$coef[[1]])), expected)
  }
})

test_that("class metrics refuse a regression's predictions, and an unknown positive", {
  for (y in list(c(0, 1), c(FALSE, TRUE), factor(0:1))) {
    for (metric in c(accuracy_score, macro_f1, f1_score, confusion_matrix)) {
      expect_error(metric(y, c(0.25, 1)), 'mode="classification"')
    }
  }
  expect_error(
    precision_score(c("yes", "no"), c("yes", "yes"), positive = "Yes"),
    'the classes are "no", "yes"'
  )
  expect_equal(recall_score(factor(1:2, 1:3), 1:2, positive = 3), 0)
})
