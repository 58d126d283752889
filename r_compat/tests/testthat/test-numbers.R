test_that("very large, very small and very close values are fitted exactly", {
  for (x in list(1.7e9 + 0:7, 1e-9 * 0:7)) {
    expect_identical(fit_tree(x, step)$predict(x), as.double(step))
  }
  for (y in list(1e9 + step, 1e-9 * step, 1e-300 * step, 1e300 * step)) {
    expect_identical(fit_tree(0:7, y)$predict(0:7), y)
  }
  pairs <- list(1 + 2^-52 * 1:2, c(1e308, 1.7e308), c(-1.7e308, 1.7e308), c(5, Inf), c(-Inf, Inf))
  for (x in pairs) expect_identical(fit_tree(x, 0:1)$predict(x), c(0, 1))
})

test_that("a table with nothing to split on gives one leaf", {
  expect_identical(fit_tree(c(-0, 0), 0:1)$splits()$value, 0.5)
  expect_identical(fit_tree(1:1e5, rep(0.1, 1e5))$splits()$value, 0.1)
  expect_identical(fit_tree(1, "a")$predict(1:2), c("a", "a"))
  expect_identical(fit_tree(data.frame(a = c(NA, NA), b = 1), 1:2)$splits()$n, 2L)
})

test_that("missing is split from present, however it is written", {
  y <- c(0, 0, 0, 1, 1)
  for (x in list(c(0, 0, 0, NaN, NA), c(0L, 0L, 0L, NA, NA), c(FALSE, FALSE, FALSE, NA, NA))) {
    expect_identical(fit_tree(x, y)$predict(x), y)
    expect_identical(bytes_of(x, y), bytes_of(c(0, 0, 0, NaN, NaN), y))
  }
})

test_that("XOR is learned at depth 2", {
  X <- cbind(c(0, 0, 1, 1), c(0, 1, 0, 1))
  y <- c(FALSE, TRUE, TRUE, FALSE)
  expect_identical(fit_tree(X, y, max_depth = 2)$predict(X), y)
})

test_that("zero rows are an error at fit and an empty result at predict", {
  expect_error(fit_tree(iris[0, 1:4], iris$Species[0]), "X has no rows")
  tree <- fit_tree(iris[1:4], iris$Species)
  expect_identical(tree$predict(iris[0, ]), iris$Species[0])
  expect_identical(dim(tree$predict_proba(as.matrix(iris[1:4])[0, ])), c(0L, 3L))
  expect_identical(tree$apply(iris[0, ]), integer())
})

test_that("row order and threads do not change the bytes", {
  table <- mixed_table(30000)
  shuffled <- table[withr::with_seed(2, sample(nrow(table))), ]
  expect_identical(
    bytes_of(y ~ ., shuffled, max_depth = 9, n_jobs = 2),
    bytes_of(y ~ ., table, max_depth = 9, n_jobs = 1)
  )
})

test_that("a tree thousands of levels deep fits, prints and loads", {
  x <- 1:5000
  y <- x %% 2 == 0
  tree <- fit_tree(x, y, max_depth = Inf)
  expect_identical(max(tree$splits()$depth), 4999L)
  expect_output(print(tree), "5000 leaves")
  expect_identical(load_model(tree$to_bytes())$predict(x), y)
})
