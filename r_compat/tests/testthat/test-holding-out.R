# Five alike visits of each of 200 patients, whose times have nothing to do with the columns.
visits <- function(seed = 1) {
  withr::local_seed(seed)
  id <- rep(1:200, each = 5)
  wobble <- function() stats::rnorm(200)[id] + stats::rnorm(1000, sd = 0.05)
  data.frame(id, a = wobble(), b = wobble(), c = wobble(), days = exp(wobble()), died = 1)
}

test_that("cluster() keeps a patient's visits out of bag together", {
  skip_if_not_installed("survival")
  concordance <- function(formula) {
    mean(vapply(1:5, function(seed) {
      vf_forest(formula, visits(seed), ntrees = 100, min_samples_leaf = 3, seed = 1)$oob_result
    }, 0))
  }
  expect_gt(concordance(survival::Surv(days, died) ~ a + b + c), 0.7)
  expect_lt(abs(concordance(survival::Surv(days, died) ~ a + b + c + cluster(id)) - 0.5), 0.04)
})

test_that("pruning keeps groups whole, and printing says so", {
  tree <- vf_tree(log(days) ~ a + b + c, visits(), groups = id, ccp_alpha = "cv", seed = 1)
  expect_identical(nrow(tree$splits()), 1L)
  expect_output(print(tree), "Cross-validated error \\(squared error\\).*Held out: whole groups")
})

test_that("a bootstrap sample gives the booster of its rows with weights", {
  rows <- withr::with_seed(1, sample(nrow(datasets::quakes), replace = TRUE))
  distinct <- datasets::quakes[unique(rows), ]
  counts <- tabulate(rows)[unique(rows)]
  expect_equal(
    predict(vf_boost(mag ~ ., datasets::quakes[rows, ], seed = 1), datasets::quakes),
    predict(vf_boost(mag ~ ., distinct, weights = counts, seed = 1), datasets::quakes)
  )
})

test_that("a random effect in lme4's form points to cluster()", {
  expect_error(vf_tree(days ~ a + (1 | id), visits()), "use cluster\\(\\)")
})

test_that("validation rows that are training rows are left out", {
  set.seed(1)
  rows <- data.frame(a = rnorm(300), b = rnorm(300))
  rows$y <- rows$a + rnorm(300)
  model <- GradientBoosting$new(50, early_stopping_rounds = 3)
  model$fit(y ~ ., rows[1:200, ], validation = rows)
  new <- rows[201:300, ]
  expect_equal(min(model$history()$validation), mean((model$predict(new) - new$y)^2))
  expect_error(model$fit(y ~ ., rows, validation = rows), "300 of the 300 rows are copies")
})
