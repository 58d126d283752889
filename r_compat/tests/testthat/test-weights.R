table <- mixed_table()
shape <- c("feature", "threshold", "categories", "missing", "value")

weighted_splits <- function(weights) {
  DecisionTree$new()$fit(y ~ ., table, weights)$splits()[shape]
}

test_that("whole weights are repeated rows, and 0 is an absent one", {
  weights <- rep_len(0:3, nrow(table))
  repeated <- table[rep(seq_along(weights), weights), ]
  expect_equal(weighted_splits(weights), fit_tree(y ~ ., repeated)$splits()[shape])
  kept <- weights > 0
  expect_equal(weighted_splits(kept), fit_tree(y ~ ., table[kept, ])$splits()[shape])
})

test_that("the scale of the weights changes nothing", {
  weights <- sqrt(seq_len(nrow(table)))
  for (scale in 2^c(-40, 40)) {
    expect_identical(weighted_splits(weights * scale), weighted_splits(weights))
  }
})

test_that("bad weights are refused", {
  bad <- list(c(1, -1), c(1L, NA), c(1, Inf), c(0, 0), 1, c("1", "2"), factor(1:2), numeric())
  for (weights in bad) expect_error(DecisionTree$new()$fit(1:2, 1:2, weights), "sample_weight")
})
