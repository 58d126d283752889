# rpart at cp = -1 also splits at zero gain. It breaks ties its own way, so partitions are compared
# where leaves are large, on complete rows, and by the training rows that they hold.
grow_both <- function(formula, data, depth, leaf) {
  control <- rpart::rpart.control(
    cp = -1, maxdepth = depth, minbucket = leaf, minsplit = 2 * leaf, xval = 0, maxsurrogate = 0
  )
  list(
    theirs = rpart::rpart(formula, data, control = control),
    ours = DecisionTree$new(depth, min_samples_leaf = leaf)$fit(formula, data)
  )
}

# Rows get the same number when they are in the same group, whatever the groups are called.
partition <- function(groups) {
  match(groups, unique(groups))
}

expect_same_fit <- function(formula, data, depth, leaf) {
  both <- grow_both(formula, data, depth, leaf)
  if (length(both$ours$classes)) {
    # rpart goes on splitting a pure node, so the leaves may differ where the shares cannot.
    shares <- predict(both$theirs, data)
    testthat::expect_equal(both$ours$predict_proba(data), shares, ignore_attr = TRUE)
  } else {
    testthat::expect_identical(partition(both$ours$apply(data)), partition(both$theirs$where))
    testthat::expect_equal(both$ours$predict(data), unname(predict(both$theirs, data)))
  }
}

test_that("numeric tables are partitioned as by rpart", {
  expect_same_fit(mag ~ ., quakes, 5, 20)
  expect_same_fit(medv ~ ., mlbench_table("BostonHousing"), 4, 15)
  expect_same_fit(Class ~ ., mlbench_table("Vehicle"), 4, 20)
  expect_same_fit(Species ~ ., iris, 2, 5)
})

test_that("tables of factors are fitted as by rpart", {
  expect_same_fit(Class ~ ., mlbench_table("Servo"), 4, 1)
  expect_same_fit(Class ~ ., stats::na.omit(mlbench_table("HouseVotes84")), 3, 10)
  expect_same_fit(Class ~ ., stats::na.omit(mlbench_table("BreastCancer"))[-1], 3, 1)
  expect_same_fit(Class ~ ., droplevels(stats::na.omit(mlbench_table("Soybean"))), 4, 10)
  expect_same_fit(Class ~ ., mlbench_table("DNA"), 4, 30)
})

test_that("where a least leaf size bars rpart's orderings of a factor, a better subset is found", {
  data <- stats::na.omit(mlbench_table("BreastCancer"))[-1]
  both <- grow_both(Class ~ ., data, 3, 10)
  gini <- function(shares) mean(1 - rowSums(shares^2))
  expect_lt(gini(both$ours$predict_proba(data)), gini(predict(both$theirs, data)))
})

test_that("the pruning path is rpart's table of complexities", {
  both <- grow_both(mag ~ ., quakes, 4, 20)
  path <- both$ours$pruning_path()
  table <- as.data.frame(both$theirs$cptable)
  rows <- match(table$nsplit + 1, path$leaves)
  expect_equal(path$impurities[rows] / max(path$impurities), table$`rel error`)
})

# The surrogates of the root, as rpart and as we find them.
both_surrogates <- function(formula, data, weights = rep(1, nrow(data))) {
  environment(formula) <- environment()
  theirs <- rpart::rpart(formula, data, weights, cp = 0, maxdepth = 1, maxcompete = 0, xval = 0)
  ours <- DecisionTree$new(1, min_samples_leaf = 7, surrogates = 5)
  list(theirs = theirs, ours = ours$fit(formula, data, sample_weight = weights))
}

expect_same_surrogates <- function(both, new) {
  theirs <- both$theirs$splits[-1, , drop = FALSE]
  ours <- both$ours$surrogate_splits()
  testthat::expect_identical(ours$feature, rownames(theirs))
  testthat::expect_equal(ours$agreement, unname(theirs[, "improve"]))
  testthat::expect_equal(ours$adjusted, unname(theirs[, "adj"]))
  numbers <- !is.na(ours$threshold)
  testthat::expect_equal(ours$threshold[numbers], unname(theirs[numbers, "index"]))
  expected <- predict(both$theirs, new)
  found <- if (is.matrix(expected)) both$ours$predict_proba(new) else both$ours$predict(new)
  testthat::expect_equal(found, expected, ignore_attr = TRUE)
}

with_gaps <- function(data, share) {
  list2DF(lapply(data, function(column) replace(column, stats::runif(nrow(data)) < share, NA)))
}

test_that("surrogate splits are rpart's, and send rows where rpart's do", {
  withr::local_seed(1)
  cars <- transform(mtcars, cyl = factor(cyl), gear = factor(gear), carb = ordered(carb))
  cases <- list(
    list(Species ~ ., iris), list(mpg ~ ., cars), list(mag ~ ., quakes),
    list(medv ~ ., mlbench_table("BostonHousing")), list(Class ~ ., mlbench_table("Vehicle")),
    list(Class ~ ., stats::na.omit(mlbench_table("HouseVotes84")))
  )
  for (case in cases) {
    data <- case[[2]]
    for (weights in list(rep(1, nrow(data)), stats::runif(nrow(data), 0.5, 2))) {
      expect_same_surrogates(both_surrogates(case[[1]], data, weights), with_gaps(data, 0.4))
    }
  }
})

test_that("training rows with gaps follow the surrogates, as in rpart", {
  withr::local_seed(2)
  data <- mlbench_table("HouseVotes84")
  expect_same_surrogates(both_surrogates(Class ~ ., data), with_gaps(data, 0.3))
  data <- cbind(with_gaps(mtcars[rep(1:32, 5), -1], 0.05), mpg = mtcars$mpg)
  expect_same_surrogates(both_surrogates(mpg ~ wt + qsec + drat, data), data)
})

test_that("vf_tree does as well as rpart when a column is missing only at prediction", {
  new <- transform(iris, Petal.Length = NA_real_)
  tree <- vf_tree(Species ~ ., iris, seed = 1)
  expect_gte(mean(predict(tree, new) == iris$Species), 0.95)
  expect_match(tree$rules(), "if Petal.Length is missing, [1] takes Petal.Width", fixed = TRUE)
})

test_that("cost gives the classes and the pruning of rpart's loss", {
  # These losses have equal row sums, so rpart leaves its priors alone and grows the same tree.
  data <- mlbench_table("Vehicle")
  loss <- rbind(c(0, 1, 1, 4), c(4, 0, 1, 1), c(1, 1, 0, 4), c(1, 4, 1, 0))
  theirs <- rpart::rpart(
    Class ~ ., data,
    parms = list(loss = loss), cp = 0, maxdepth = 4, minbucket = 20, minsplit = 40, xval = 0
  )
  ours <- DecisionTree$new(4, min_samples_leaf = 20, cost = loss)$fit(Class ~ ., data)
  for (cp in c(0.001, 0.03, 0.1, 0.5)) {
    expected <- predict(rpart::prune(theirs, cp), data, type = "class")
    expect_identical(rpart::prune(ours, cp = cp)$predict(data), unname(expected))
  }
  path <- ours$pruning_path()
  errors <- path$impurities[match(theirs$cptable[, "nsplit"] + 1, path$leaves)]
  expect_equal(errors / max(errors), unname(theirs$cptable[, "rel error"]))
})

test_that("a cost with names is read by them, and comes back from a file", {
  cost <- matrix(c(0, 1, 8, 0), 2, dimnames = rep(list(c("present", "absent")), 2))
  forest <- vf_forest(Kyphosis ~ ., rpart::kyphosis, cost = cost, ntrees = 100, seed = 1)
  cheapest <- function(shares) unname(8 * shares[, "present"] > shares[, "absent"])
  expect_identical(fitted(forest) == "present", cheapest(predict(forest, type = "prob")))
  loaded <- load_model(forest$to_bytes())
  expect_identical(loaded$cost, cost[2:1, 2:1])
  shares <- loaded$predict_proba(rpart::kyphosis)
  expect_identical(loaded$predict(rpart::kyphosis) == "present", cheapest(shares))
  expect_error(vf_tree(Species ~ ., iris, cost = 1:9), "cost must be a square matrix")
})

test_that("vf_tree plans a small tree unless it is given a depth", {
  tree <- vf_tree(Species ~ ., iris, splitter = "optimal", criterion = "misclassification")
  expect_identical(tree$max_depth, 3)
  expect_gte(mean(fitted(tree) == iris$Species), 0.96)
  expect_identical(vf_tree(mpg ~ ., mtcars, splitter = "lookahead")$max_depth, 4)
})
