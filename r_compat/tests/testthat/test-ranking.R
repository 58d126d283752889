# Queries of 15 rows each, which are scattered through the table.
queries <- function(count, seed) {
  withr::local_seed(seed)
  query <- sample(rep(seq_len(count), 15))
  table <- data.frame(query = paste0("q", seed, "-", query), x = stats::runif(15 * count))
  table$noise <- stats::runif(15 * count)
  table$grade <- floor(4 * table$x * stats::runif(15 * count, 0.7, 1))
  table
}
training <- queries(40, 1)
held <- queries(20, 2)

# The mean NDCG at 10, where rows of one score share their gains.
ndcg <- function(table, scores) {
  discounted <- function(gains) sum((gains / log2(seq_along(gains) + 1))[1:10])
  of_query <- function(rows) {
    gains <- 2^table$grade[rows] - 1
    shared <- stats::ave(gains, match(scores[rows], scores[rows]))
    discounted(shared[order(-scores[rows])]) / discounted(sort(gains, decreasing = TRUE))
  }
  mean(vapply(split(seq_along(scores), table$query), of_query, 0))
}

ranker <- function(data, ...) {
  vf_boost(grade ~ ., data, groups = "query", loss = "lambdarank", seed = 1, ...)
}

test_that("a ranker learns the order, and its score is NDCG", {
  for (ntrees in list(20, "auto")) {
    model <- ranker(training, ntrees = ntrees)
    expected <- ndcg(held, predict(model, held))
    expect_gt(expected, ndcg(held, held$x) - 0.05)
    expect_equal(model$score(held, held$grade, groups = "query"), expected)
    expect_equal(model$score(held, held$grade, groups = factor(held$query)), expected)
  }
  expect_error(model$score(held, held$grade), "needs groups")
  expect_error(model$score(held, held$grade, groups = replace(held$query, 2, NA)), "groups")
  expect_error(model$score(held, held$grade, groups = held$query[-1]), "groups")
  expect_error(vf_boost(grade ~ x, training, loss = "lambdarank"), "as groups")
})

test_that("the rows of a query need not be adjacent", {
  sorted <- training[order(training$query), ]
  expect_equal(
    predict(ranker(sorted, ntrees = 10), held), predict(ranker(training, ntrees = 10), held)
  )
})

test_that("a validation set has groups of its own, however they are given", {
  columns <- c("x", "noise")
  new <- function() GradientBoosting$new(5, loss = "lambdarank", metric = "ndcg")
  by_values <- function(...) {
    validation <- list(held[columns], held$grade, ...)
    new()$fit(training[columns], training$grade, groups = training$query, validation = validation)
  }
  front <- function(formula, ...) {
    vf_boost(formula, training, ..., ntrees = 5, metric = "ndcg", validation = held)
  }
  models <- list(
    by_values(groups = held$query),
    by_values(NULL, NULL, held$query),
    new()$fit(training[1:3], training$grade, groups = "query", validation = list(held, held$grade)),
    new()$fit(grade ~ ., training, groups = query, validation = list(grade ~ x + noise, held)),
    front(grade ~ ., groups = query),
    front(grade ~ log(x), groups = query, loss = "lambdarank"),
    front(grade ~ x + cluster(query), loss = "lambdarank")
  )
  for (model in models) {
    expect_equal(model$history()$validation_ndcg[[6]], ndcg(held, model$predict(held)))
  }
  expect_error(by_values(), "in the validation set, ranking needs the groups")
  # The training rows' groups must not stand in for those of as many other rows.
  expect_error(
    vf_boost(
      grade ~ x, training,
      groups = training$query, loss = "lambdarank", validation = queries(40, 3)[-1]
    ),
    "ranking needs the groups"
  )
})

test_that("average precision is the mean precision at each positive row", {
  model <- vf_boost(
    grade > 1 ~ x + noise, training,
    ntrees = 5, metric = "average_precision", validation = held
  )
  shares <- predict(model, held, "prob")[, "TRUE"]
  precision_at <- function(share) mean(held$grade[shares >= share] > 1)
  expect_equal(
    model$history()$validation_average_precision[[6]],
    mean(vapply(shares[held$grade > 1], precision_at, 0))
  )
})

test_that("groups do not change the score of a model that does not rank", {
  model <- vf_boost(grade ~ ., training, groups = "query", ntrees = 5)
  expect_identical(model$score(held, held$grade, groups = "query"), model$score(held, held$grade))
})
