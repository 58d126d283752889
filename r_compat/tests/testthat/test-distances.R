test_that("neighbours are those of dist, which also skips and rescales missing coordinates", {
  X <- withr::with_seed(1, matrix(stats::rnorm(600), 100))
  X[seq(3, 600, 13)] <- NA
  distances <- as.matrix(stats::dist(X))[81:100, 1:80]
  expected <- apply(distances, 1, function(row) mean(order(row)[1:4]))
  model <- KNN$new(4, "regression")$fit(X[1:80, ], 1:80)
  expect_equal(model$predict(X[81:100, ]), unname(expected))
})

test_that("KNN is right at large offsets, and settles ties", {
  expect_identical(KNN$new(1)$fit(1e9 + 1:5, letters[1:5])$predict(1e9 + 1:5), letters[1:5])
  expect_identical(KNN$new(1)$fit(c(2, 0), c("b", "a"))$predict(1), "b")
  expect_identical(KNN$new(2)$fit(c(2, 0), c("b", "a"))$predict(2), "a")
  expect_error(KNN$new()$fit(1:2, 0:1), "k is 5, but X has only 2 rows")
})

test_that("find_best_k takes a factor, and skips k above n", {
  X <- iris[1:2]
  split <- train_test_split(X, iris$Species, seed = 42)
  ks <- seq(1, 15, 2)
  score <- function(k) {
    KNN$new(k)$fit(split$X_train, split$y_train)$score(split$X_test, split$y_test)
  }
  expect_identical(find_best_k(X, iris$Species), ks[[which.max(vapply(ks, score, 0))]])
  expect_identical(find_best_k(X, iris$Species, c(500, 3)), 3)
})

test_that("k-means finds the optimum that kmeans does", {
  expect_identical(KMeans$new()$fit_predict(c(0, 10, 20)), 1:3)
  peer <- withr::with_seed(1, stats::kmeans(iris[1:4], 3, nstart = 20))
  model <- KMeans$new(tol = 0)
  expect_identical(model$fit_predict(iris[1:4]), match(peer$cluster, unique(peer$cluster)))
  expect_equal(model$inertia, peer$tot.withinss)
  expect_equal(model$centers, peer$centers[unique(peer$cluster), ], ignore_attr = TRUE)
})
