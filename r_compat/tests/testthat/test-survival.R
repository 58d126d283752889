# Survival models, against the packages survival and ranger.

skip_if_not_installed("survival")
lung <- survival::lung
lung_y <- survival::Surv(lung$time, lung$status)
lung_x <- lung[4:10]

test_that("each leaf has survfit's curve, and the score is survival's concordance", {
  times <- c(0, 5, 180, 181, 365, 2000)
  for (weights in list(rep(1, 228), seq(0.5, 2, length.out = 228))) {
    tree <- DecisionTree$new(3, min_samples_leaf = 10)$fit(lung_x, lung_y, weights)
    leaves <- tree$apply(lung_x)
    for (leaf in unique(leaves)) {
      own <- leaves == leaf
      curve <- survival::survfit(lung_y[own] ~ 1, weights = weights[own])
      ours <- tree$predict_survival(lung_x[which(own)[1], ], times)
      expect_equal(c(ours), summary(curve, times, extend = TRUE)$surv)
    }
    risk <- tree$predict(lung_x)
    theirs <- survival::concordance(lung_y ~ risk, weights = weights, reverse = TRUE)
    expect_equal(tree$score(lung_x, lung_y, weights), theirs$concordance)
  }
})

test_that("a tree's risks are coxph's log hazard ratios of its leaves, a little shrunk", {
  y <- with(survival::rotterdam, survival::Surv(dtime, death))
  X <- survival::rotterdam[2:11]
  tree <- DecisionTree$new(2, min_samples_leaf = 200)$fit(X, y)
  theirs <- predict(survival::coxph(y ~ factor(tree$apply(X)), ties = "breslow"))
  risks <- tree$predict(X)
  expect_gt(diff(range(theirs)), 1)
  expect_lt(diff(range(risks - theirs)), 0.05)
})

test_that("a stump's events differ most from those that survdiff expects", {
  deviance <- function(cut) {
    test <- survival::survdiff(lung_y ~ I(lung$age <= cut))
    sum((test$obs + 0.5) * log((test$obs + 0.5) / (test$exp + 0.5)))
  }
  cuts <- utils::head(sort(unique(lung$age)), -1)
  stump <- DecisionTree$new(1, threshold = "observed")$fit(lung["age"], lung_y)
  expect_equal(stump$splits()$threshold[[1]], cuts[[which.max(vapply(cuts, deviance, 0))]])
})

test_that("Cox boosting of a saturated design is coxph's fit", {
  table <- data.frame(group = interaction(lung$sex, lung$age > 62), shift = lung$age / 50)
  theirs <- survival::coxph(lung_y ~ group + offset(shift), table, ties = "breslow")
  ours <- GradientBoosting$new(60, 3, 0.7)$fit(table["group"], lung_y, offset = table$shift)
  centred <- function(x) unname(x - mean(x))
  raw <- ours$predict_raw(table, offset = table$shift)
  expect_equal(centred(raw), centred(predict(theirs)), tolerance = 1e-6)
  expect_equal(utils::tail(ours$history()$training, 1), -theirs$loglik[[2]] / nrow(lung))
  curves <- summary(survival::survfit(theirs, table[1:3, ], ctype = 1), c(100, 400))$surv
  found <- ours$predict_survival(table[1:3, ], c(100, 400), table$shift[1:3])
  expect_equal(unname(found), unname(t(curves)), tolerance = 1e-6)
})

test_that("a forest ranks held-out rows about as well as ranger's", {
  skip_if_not_installed("ranger")
  X <- survival::gbsg[2:9]
  y <- with(survival::gbsg, survival::Surv(rfstime, status))
  held <- seq_len(nrow(X)) %% 2 == 0
  theirs <- ranger::ranger(x = X[!held, ], y = y[!held], num.trees = 200, seed = 1, num.threads = 1)
  risk <- rowSums(predict(theirs, X[held, ], num.threads = 1)$chf)
  ours <- RandomForest$new(200, NULL, min_samples_leaf = 5)$fit(X[!held, ], y[!held])
  expected <- survival::concordance(y[held] ~ risk, reverse = TRUE)$concordance
  expect_gt(ours$score(X[held, ], y[held]), expected - 0.01)
})

test_that("a formula takes Surv, and the generics work", {
  tree <- DecisionTree$new()$fit(survival::Surv(time, status) ~ . - inst, lung)
  expect_identical(tree$to_bytes(), DecisionTree$new()$fit(lung_x, lung_y)$to_bytes())
  curves <- predict(tree, lung[1:2, ], type = "survival", times = c(30, 365))
  expect_identical(dimnames(curves), list(NULL, c("30", "365")))
  expect_output(print(summary(tree)), "for survival.*median")
})

test_that("other kinds of censoring are refused by name", {
  fit <- function(...) DecisionTree$new()$fit(1:3, survival::Surv(...))
  expect_error(fit(1:3, c(1, 0, 1), type = "left"), "left-censored")
  expect_error(fit(1:3, 2:4, type = "interval2"), "interval-censored")
  expect_error(fit(1:3, 2:4, c(1, 0, 1)), "start and stop")
  expect_error(fit(1:3, factor(c("none", "a", "b"), c("none", "a", "b"))), "competing risks")
  expect_error(fit(c(1, -2, 3), c(1, 0, 1)), "-2 in row 2")
  expect_error(fit(1:3, c(1, NA, 1)), "row 2 .* missing")
})
