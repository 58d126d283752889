# Answers that the core gives, as they reach R.

test_that("a constraint keeps probabilities in range under unequal weights", {
  x <- data.frame(x = 0:2)
  tree <- DecisionTree$new(monotonic_cst = 1)$fit(x, c(TRUE, FALSE, TRUE), c(1e10, 1e20, 1))
  probabilities <- load_model(tree$to_bytes())$predict_proba(x)
  expect_true(all(probabilities >= 0 & probabilities <= 1))
})

test_that("quantile chooses the quantile loss, and is refused with another", {
  x <- data.frame(x = rep(0, 101))
  y <- (0:100)^2
  for (generator in list(DecisionTree, GradientBoosting)) {
    expect_identical(generator$new(quantile = 0.9)$fit(x, y)$predict(x)[[1]], 8100)
    restored <- unserialize(serialize(generator$new(quantile = 0.5), NULL))
    expect_identical(restored$copy()$fit(x, y)$predict(x)[[1]], 2500)
  }
  expect_error(GradientBoosting$new(loss = "huber", quantile = 0.5)$fit(x, y), "must be left out")
})

test_that("prune can go below the alpha that cross-validation chose", {
  chosen <- load_model(DecisionTree$new(ccp_alpha = "cv")$fit(mag ~ ., quakes)$to_bytes())
  expected <- DecisionTree$new(ccp_alpha = 1e-4)$fit(mag ~ ., quakes)
  expect_gt(nrow(expected$splits()), nrow(chosen$splits()))
  expect_identical(chosen$prune(1e-4)$to_bytes(), expected$to_bytes())
})

test_that("splits list the ordered levels that reach a node", {
  x <- data.frame(x = ordered(letters[1:8]))
  categories <- DecisionTree$new(2)$fit(x, 1:8)$splits()$categories
  expect_identical(categories, list(letters[1:4], c("a", "b"), NULL, NULL, c("e", "f"), NULL, NULL))
})
