# Sparse matrices from the Matrix package.

sparse_problem <- function() {
  dense <- withr::with_seed(1, matrix(rnorm(3000) * (runif(3000) < 0.2), 300, 10))
  colnames(dense) <- letters[1:10]
  y <- dense[, 1] - dense[, 2]
  dense[1:20, 2] <- NA
  list(dense = dense, X = Matrix::Matrix(dense, sparse = TRUE), y = y)
}

test_that("a dgCMatrix gives the model and the predictions of the dense matrix", {
  data <- sparse_problem()
  forest <- RandomForest$new(5, NULL, mode = "regression", oob_score = TRUE)
  for (model in list(DecisionTree$new(NULL), forest, GradientBoosting$new(5))) {
    expected <- model$fit(data$dense, data$y)$to_bytes()
    expect_identical(model$fit(data$X, data$y)$to_bytes(), expected)
    expect_identical(model$predict(data$X[, 10:1]), model$predict(data$dense))
    expect_identical(model$explain(data$X[1:5, ])$values, model$explain(data$dense[1:5, ])$values)
  }
})

test_that("other sparse classes are converted", {
  data <- sparse_problem()
  bytes <- function(X) DecisionTree$new()$fit(X, data$y)$to_bytes()
  expect_identical(bytes(as(data$X, "TsparseMatrix")), bytes(data$dense))
  expect_identical(bytes(as(data$X, "RsparseMatrix")), bytes(data$dense))
  expect_identical(bytes(data$X > 0), bytes(data$dense > 0))
  expect_identical(bytes(Matrix::Diagonal(300)), bytes(diag(300)))
})

test_that("a validation set may be sparse, and other models refuse one", {
  data <- sparse_problem()
  history <- function(X) {
    GradientBoosting$new(3)$fit(X, data$y, validation = list(X, data$y))$history()
  }
  expect_identical(history(data$X), history(data$dense))
  expect_error(LinearRegression$new()$fit(data$X, data$y), "pass as.matrix")
})
