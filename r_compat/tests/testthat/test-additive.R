test_that("vf_additive recovers a smooth function, and its terms add up to its score", {
  withr::local_seed(1)
  data <- data.frame(x = stats::runif(2000, -1, 1), town = sample(c("a", "b", "c"), 2000, TRUE))
  truth <- sin(3 * data$x) + (data$town == "b")
  data$y <- truth + stats::rnorm(2000, sd = 0.3)
  model <- vf_additive(y ~ ., data)
  expect_lt(mean((fitted(model) - truth)^2), 0.003)
  expect_output(print(model), "Held-out loss (squared error)", fixed = TRUE)

  terms <- model$terms()
  expect_identical(unique(terms$term), c("(intercept)", "x", "town"))
  of_x <- subset(terms, term == "x" & !missing)
  of_town <- subset(terms, term == "town")
  towns <- rep(of_town$contribution, lengths(of_town$categories))
  total <- terms$contribution[[1]] +
    of_x$contribution[findInterval(data$x, of_x$lower, left.open = TRUE)] +
    towns[match(data$town, unlist(of_town$categories))]
  expect_identical(total, model$predict_raw(data))
})

test_that("a scorecard's points stand for the odds of the good class", {
  withr::local_seed(2)
  data <- data.frame(x = stats::rnorm(4000))
  bad <- stats::runif(4000) < stats::plogis(-2 - data$x)
  data$y <- factor(ifelse(bad, "bad", "good"), c("good", "bad"))
  model <- vf_additive(y ~ I(2 * x), data, monotonic_cst = -1)
  card <- model$scorecard()
  points <- card$predict(data)
  expect_identical(points, round(points))
  expect_output(print(card), '600 points are odds of 50 "good" to 1 "bad"')
  line <- stats::coef(stats::glm(!bad ~ I(points - 600), family = "binomial"))
  expect_equal(unname(line), c(log(50), log(2) / 20), tolerance = 0.1)
  expect_identical(load_model(card$to_bytes())$predict(data), points)
  expect_lt(stats::cor(model$scorecard(good = "bad")$predict(data), points), -0.99)
  expect_error(vf_additive(mpg ~ wt, mtcars)$scorecard(), "two classes")
})

test_that("a card's reasons lose points, and it has no score of its own", {
  card <- vf_additive(Kyphosis ~ ., rpart::kyphosis, seed = 1)$scorecard()
  worst <- rpart::kyphosis[which.min(predict(card, rpart::kyphosis)), ]
  expect_lt(max(card$reasons(worst)$contribution, -Inf), 0)
  expect_gt(nrow(card$reasons(worst)), 0)
  expect_error(card$score(worst, worst$Kyphosis), "a scorecard predicts points")
})
