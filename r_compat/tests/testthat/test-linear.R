cars <- mtcars[c("wt", "hp", "disp")]

test_that("least squares equals lm", {
  model <- fit_linear_model(cars, mtcars$mpg)
  peer <- lm(mpg ~ wt + hp + disp, mtcars)
  expect_equal(c(`(Intercept)` = model$intercept, model$coef), coef(peer), tolerance = 1e-10)
  expect_equal(predict_linear_model(model, mtcars), unname(fitted(peer)), tolerance = 1e-10)
  expect_equal(model$score(cars, mtcars$mpg), summary(peer)$r.squared)
  expect_error(predict_linear_model(peer, cars), "must be a LinearRegression")
})

test_that("a line is fitted exactly at any scale, and with duplicate columns", {
  y <- 2 * (1:5) + 1
  for (x in list(1e9 + 1:5, 1e-5 * (1:5), 1e-200 * (1:5), cbind(1:5, 1:5), cbind(1:5, 0.1))) {
    expect_equal(LinearRegression$new()$fit(x, y)$predict(x), y, tolerance = 1e-12)
  }
})

test_that("ridge centres, and leaves the intercept unpenalized", {
  expect_equal(RidgeRegression$new()$fit(1:5, 11:15, lambda = 0)$predict(1:5), 11:15)
  expect_equal(RidgeRegression$new()$fit(1:5, 11:15)$coef, 10 / 11)
  expect_equal(RidgeRegression$new(1e12)$fit(1:5, 11:15)$predict(1:5), rep(13, 5))
  centred <- scale(cars, scale = FALSE)
  expected <- solve(crossprod(centred) + diag(3, 3), crossprod(centred, mtcars$mpg))[, 1]
  expect_equal(RidgeRegression$new()$fit(cars, mtcars$mpg, 3)$coef, expected)
  expect_error(RidgeRegression$new(-1)$fit(1:5, 1:5), "lambda must be")
})

test_that("logistic regression equals glm, for a factor's last level", {
  for (levels in list(c("auto", "manual"), c("manual", "auto"))) {
    y <- factor(c("auto", "manual")[mtcars$am + 1], levels)
    peer <- glm(y ~ ., binomial, cbind(cars, y), control = list(epsilon = 1e-14))
    model <- LogisticRegression$new()$fit(cars, y)
    expect_equal(unname(c(model$intercept, model$coef)), unname(coef(peer)), tolerance = 1e-6)
    expect_equal(model$predict_proba(cars), unname(fitted(peer)), tolerance = 1e-6)
    expect_identical(model$predict(cars), factor(levels[1 + (unname(fitted(peer)) > 0.5)], levels))
  }
})

test_that("logistic regression is finite on separable data, and breaks a tie to the first class", {
  model <- expect_silent(LogisticRegression$new()$fit(1:8, step))
  expect_true(is.finite(model$coef))
  expect_identical(model$predict(1:8), step)
  even <- LogisticRegression$new()$fit(c(0, 0, 1, 1), c(7, 3, 3, 7))
  expect_identical(c(even$predict_proba(0), even$predict(0)), c(0.5, 3))
  expect_error(LogisticRegression$new()$fit(1:3, 1:3), "two classes, but y has 3")
})

test_that("softmax regression solves the likelihood equations, with a column for each class seen", {
  y <- factor(mtcars$gear, c(5, 9, 3, 4))
  shares <- SoftmaxRegression$new()$fit(cars[1:2], y)$predict_proba(cars)
  expect_identical(colnames(shares), c("5", "3", "4"))
  residuals <- shares - outer(mtcars$gear, c(5, 3, 4), "==")
  expect_lt(max(abs(crossprod(cbind(1, scale(cars[1:2])), residuals))), 1e-7)
  expect_identical(SoftmaxRegression$new()$fit(1:3, rep("a", 3))$predict(9), "a")
})

test_that("PCA equals prcomp, with each largest loading positive", {
  model <- PCA$new()
  scores <- model$fit_transform(iris[1:4])
  expect_equal(round(model$explained_variance, 3), c(4.228, 0.243))
  peer <- prcomp(iris[1:4], rank. = 2)
  signs <- apply(peer$rotation, 2, function(axis) sign(axis[which.max(abs(axis))]))
  expect_equal(scores, sweep(peer$x, 2, signs, "*"))
  expect_identical(model$ncomp, 2)
  expect_error(PCA$new(5)$fit(iris[1:4]), "n_components is 5, but X has only 4 columns")
})

test_that("dense models name the column that they refuse", {
  for (model in list(LinearRegression$new(), SoftmaxRegression$new(), PCA$new(), KMeans$new())) {
    expect_error(model$fit(iris, rep(1:2, 75)), 'column "Species" holds text')
    expect_error(model$fit(airquality[2:3], airquality$Month), 'column "Solar.R" has a missing')
  }
})
