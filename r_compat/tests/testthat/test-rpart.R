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
