flowers <- iris[1:4]
raw <- data.frame(town = c("b", "a", "b"), id = 0, size = c(1, 3, 5))

centring <- function() {
  centre <- NULL
  list(fit = function(X) centre <<- colMeans(X), transform = function(X) scale(X, centre, FALSE))
}

test_that("every model keeps its results through files, copies and a failed fit", {
  models <- list(
    StandardScaler$new(), MinMaxScaler$new(), OneHotEncoder$new(), PCA$new(3), KMeans$new(4),
    KNN$new(3), LinearRegression$new(), RidgeRegression$new(2), LogisticRegression$new(),
    SoftmaxRegression$new(), ColumnTransformer$new("Sepal.Width", NULL, MinMaxScaler$new()),
    Pipeline$new(list(StandardScaler$new(), DecisionTree$new()))
  )
  y <- rep(c(0, 1, 0), each = 50)
  for (model in models) {
    method <- if (has_method(model, "predict")) "predict" else "transform"
    answer <- function(model, X) step_method(model, method)(X)
    expect_output(print(model), "not fitted")
    expect_error(answer(model, flowers), "not fitted yet")
    expected <- answer(model$fit(flowers, y), flowers)
    bytes <- model$to_bytes()
    expect_identical(answer(model, iris[5:1]), expected)
    expect_identical(NROW(answer(model, flowers[0, ])), 0L)
    expect_error(answer(model, flowers[-2]), 'no column "Sepal.Width"')
    expect_error(model$fit(flowers[0, ], y[0]), "no rows")
    copies <- list(model$copy(), unserialize(serialize(model, NULL)), load_model(bytes))
    expect_false(identical(model$fit(flowers * 2, y)$to_bytes(), bytes))
    for (copy in copies) {
      expect_identical(answer(copy, flowers), expected)
      expect_identical(copy$fit(flowers, y)$to_bytes(), bytes)
      expect_output(print(copy), "\\), fitted")
    }
  }
})

test_that("blocks are transformed and joined, and one without a pipeline passes through", {
  numbers <- Pipeline$new(list(StandardScaler$new(), MinMaxScaler$new()))
  columns <- ColumnTransformer$new("size", "town", numbers, OneHotEncoder$new())
  expect_false(columns$trained)
  expected <- cbind(size = 0:2 / 2, town_b = c(1, 0, 1), town_a = c(0, 1, 0))
  expect_identical(columns$fit_transform(raw), expected)
  expect_true(columns$trained && numbers$trained)
  expect_identical(ColumnTransformer$new("size", "town")$fit_transform(raw), raw[c(3, 1)])
  only <- ColumnTransformer$new("size", character(), NULL, OneHotEncoder$new())
  expect_identical(only$fit_transform(raw), cbind(size = raw$size))
  expect_error(ColumnTransformer$new("id", "id")$fit(raw), '"id" more than once')
})

test_that("a pipeline fits its steps in place, and is not changed by their later fits", {
  scaler <- StandardScaler$new()
  last <- KNN$new()
  pipeline <- Pipeline$new(list(scaler, last))$fit(flowers, iris$Species)
  expected <- last$predict_proba(scaler$transform(flowers))
  scaler$fit(flowers * 100)
  expect_identical(predict(pipeline, flowers, type = "prob"), expected)
  expect_identical(levels(predict(pipeline, flowers)), levels(iris$Species))
})

test_that("a pipeline may end in clusters or a transformer", {
  scaled <- StandardScaler$new()$fit_transform(flowers)
  clusters <- Pipeline$new(list(StandardScaler$new(), KMeans$new()))$fit(flowers)
  expect_identical(clusters$predict(flowers), KMeans$new()$fit_predict(scaled))
  rotation <- Pipeline$new(list(StandardScaler$new(), PCA$new()))$fit(flowers)
  expect_identical(rotation$transform(flowers), PCA$new()$fit_transform(scaled))
  expect_error(clusters$predict_proba(flowers), "KMeans has no predict_proba")
  expect_error(Pipeline$new(list(KMeans$new(), KNN$new()))$fit(flowers), "step 1 of the pipeline")
})

test_that("a user's own step works, outlives a failed fit, and is kept by saveRDS alone", {
  pipeline <- Pipeline$new(list(MinMaxScaler$new(), centring(), LinearRegression$new()))
  expected <- pipeline$fit(flowers[-1], flowers[[1]])$predict(flowers)
  expect_equal(expected, unname(fitted(lm(Sepal.Length ~ ., flowers))))
  expect_error(pipeline$fit(flowers[-1]^2, iris$Species), "numeric y")
  expect_identical(pipeline$steps[[1]]$maxv, vapply(flowers[-1], max, 0))
  expect_identical(unserialize(serialize(pipeline, NULL))$predict(flowers), expected)
  expect_error(pipeline$to_bytes(), "cannot hold a list")
})

test_that("validation rows pass through the fitted steps", {
  X <- mtcars[c("wt", "hp")]
  y <- mtcars$mpg
  rows <- 1:22
  scaled <- scale(X, colMeans(X[rows, ]), vapply(X[rows, ], sd, 0))
  booster <- function() GradientBoosting$new(10, min_samples_leaf = 2)
  plain <- booster()$fit(scaled[rows, ], y[rows], validation = list(scaled[-rows, ], y[-rows]))
  pipe <- function(...) Pipeline$new(list(...))
  layouts <- list(
    function(last) pipe(StandardScaler$new(), last),
    function(last) pipe(pipe(StandardScaler$new()), pipe(MinMaxScaler$new(), last))
  )
  for (layout in layouts) {
    last <- booster()
    layout(last)$fit(X[rows, ], y[rows], validation = list(X[-rows, ], y[-rows]))
    expect_equal(last$history(), plain$history())
  }
  expect_error(
    layouts[[1]](booster())$fit(X, y, validation = list(X[1], y)), "in the validation set.*hp"
  )
})
