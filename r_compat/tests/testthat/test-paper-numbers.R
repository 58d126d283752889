# Events and exposure, out-of-bag curves and standard errors, against survival and brute force.

# A matrix of the events and the exposure that the rules give for each leaf.
printed_sums <- function(tree) {
  lines <- grep("\\*$", strsplit(tree$rules(digits = 12), "\n")[[1]], value = TRUE)
  parts <- regmatches(lines, regexec(" (\\S+) events?, \\D+ ([0-9.]+)", lines))
  t(vapply(parts, function(part) as.double(part[2:3]), c(0, 0)))
}

test_that("a survival tree's events and time at risk are those of pyears", {
  lives <- survival::veteran
  tree <- vf_tree(survival::Surv(time, status) ~ ., lives, ccp_alpha = 0, max_depth = 3)
  for (each in list(tree, tree$prune(0.03))) {
    leaf <- factor(each$apply(lives))
    truth <- survival::pyears(survival::Surv(time, status) ~ leaf, lives, scale = 1)
    expect_equal(printed_sums(each), unname(cbind(c(truth$event), c(truth$pyears))))
  }
})

test_that("a tree of rates has its claims and holders", {
  rows <- MASS::Insurance
  tree <- vf_tree(Claims ~ Group + Age + offset(log(Holders)), rows, ccp_alpha = 0, max_depth = 2)
  truth <- rowsum(cbind(rows$Claims, rows$Holders), tree$apply(rows))
  expect_equal(printed_sums(tree), unname(truth))
})

test_that("a difftime gives its unit to thresholds and to survival times", {
  rows <- data.frame(wait = as.difftime(1:4, units = "hours"), y = c(0, 0, 1, 1))
  expect_match(fit_tree(y ~ wait, rows)$rules(), "wait <= 2.5 hours", fixed = TRUE)
  tree <- vf_tree(survival::Surv(wait, y) ~ y, rows, ccp_alpha = 0)
  expect_output(print(tree$prune(1)), "time at risk 10 hours")
  expect_match(tree$rules(time_unit = "h"), "time at risk 10 h)", fixed = TRUE)
})

test_that("out-of-bag curves are survfit's of the in-bag rows in the row's leaves", {
  # Copies of a row would be drawn together.
  lives <- unique(transform(survival::veteran, time = pmin(ceiling(time / 40), 6)))
  forest <- vf_forest(survival::Surv(time, status) ~ ., lives, ntrees = 9, max_depth = 2, seed = 42)
  curves <- predict(forest, type = "survival", times = 1:2)
  expect_identical(curves, forest$oob_survival(lives, 1:2))
  leaves <- forest$apply(lives)
  counts <- vapply(0:8, function(tree) {
    inspect(forest$state$core, "draws", tree = tree, rows = nrow(lives), seed = 42)$counts
  }, numeric(nrow(lives)))
  for (row in utils::head(which(rowSums(counts == 0) > 0), 8)) {
    fellows <- (counts * t(t(leaves) == leaves[row, ]))[, counts[row, ] == 0, drop = FALSE]
    shares <- rowSums(proportions(fellows, 2))
    truth <- survival::survfit(survival::Surv(time, status) ~ 1, lives, weights = shares)
    expect_equal(unname(curves[row, ]), summary(truth, times = 1:2, extend = TRUE)$surv)
  }
  expect_error(forest$oob_survival(lives[order(lives$age), ], 1), "training rows in their order")
})

test_that("a standard error is that of the mean over the trees", {
  tables <- lapply(1:5, function(count) {
    forest <- RandomForest$new(count, oob_importance = TRUE)$fit(Species ~ ., iris)
    forest$importance("permutation", standard_error = TRUE)
  })
  sums <- t(vapply(tables, `[[`, numeric(4), "importance")) * 1:5
  expect_equal(tables[[5]]$standard_error, apply(diff(rbind(0, sums)), 2, sd) / sqrt(5))
  expect_identical(rownames(tables[[5]]), names(iris)[1:4])
  expect_error(fit_tree(Species ~ ., iris)$importance(standard_error = TRUE), "only importance")
})
