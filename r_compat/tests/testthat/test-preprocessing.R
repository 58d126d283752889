test_that("the standard scaler equals scale, with gaps and names", {
  scaler <- StandardScaler$new()
  scaled <- scaler$fit_transform(airquality)
  expect_equal(c(scaled), c(scale(airquality)))
  expect_identical(colnames(scaled), names(airquality))
  expect_equal(scaler$mean, colMeans(airquality, na.rm = TRUE))
  expect_equal(scaler$fit(cbind(1.7e9 + 1:10, 1234.567))$sd, c(sd(1:10), 1))
  given <- StandardScaler$new(mean = 1:2, sd = c(2, 4))
  expect_identical(given$transform(cbind(3, 10)), cbind(1, 2))
  expect_error(StandardScaler$new(mean = 1), "sd must be")
})

test_that("min-max scaling is exact for each column", {
  scaler <- MinMaxScaler$new()
  expect_identical(scaler$fit_transform(cbind(1:3, 1:3 * 10, 7)), cbind(0:2 / 2, 0:2 / 2, 0))
  expect_identical(c(scaler$minv, scaler$maxv), c(1, 10, 7, 3, 30, 7))
})

test_that("constant columns are dropped", {
  X <- data.frame(a = 1e9 + 1:3, b = 1234.567, c = c(1, NA, 3), d = "x")
  expect_identical(drop_constant_columns(X), list(X = X[c(1, 3)], keep = c(1L, 3L)))
  expect_identical(drop_constant_columns(cbind(1, 1:3))$X, cbind(c(1, 2, 3)))
})

test_that("labels of any type are coded in first-seen order", {
  for (x in list(c("b", "a", "b"), c(30, 10, 30), c(TRUE, FALSE, TRUE), factor(c("z", "y", "z")))) {
    encoder <- LabelEncoder$new()
    expect_identical(encoder$fit_transform(x = x), c(0, 1, 0))
    expect_identical(encoder$map, stats::setNames(list(0, 1), x[1:2]))
    expect_identical(encoder$inverse_transform(c(1, NA, 0)), x[c(2, NA, 1)])
    expect_identical(load_model(encoder$to_bytes())$inverse_transform(0:1), as.vector(x[1:2]))
  }
  expect_identical(encoder$transform(c("new", "y", NA)), c(NA, 1, NA))
  expect_error(encoder$inverse_transform(2), "codes from 0 to 1")
})

test_that("one-hot columns are matched by name, and missing is a level", {
  encoder <- OneHotEncoder$new()$fit(df = data.frame(a = c("y", NA, "x"), b = c(TRUE, FALSE, TRUE)))
  expect_identical(encoder$categories, list(a = c("y", NA, "x"), b = c(TRUE, FALSE)))
  expect_identical(
    encoder$transform(data.frame(b = c(FALSE, NA), a = c(NA, "new"))),
    cbind(a_y = 0, a_NA = c(1, 0), a_x = 0, b_TRUE = 0, b_FALSE = c(1, 0))
  )
})

test_that("a split follows sample, and leaves R's generator alone when seeded", {
  for (rows in c(10, 65537)) {
    expected <- withr::with_seed(42, sample(rows))
    withr::local_seed(1)
    before <- .Random.seed
    split <- train_test_split(seq_len(rows), seq_len(rows), seed = 42)
    expect_identical(c(split$y_train, split$y_test), expected)
    expect_identical(.Random.seed, before)
    expect_identical(withr::with_seed(42, train_test_split(seq_len(rows), seq_len(rows))), split)
  }
})

test_that("a split keeps frames and factors, and puts each row in one half", {
  split <- train_test_split(iris[1:90, 1, drop = FALSE], iris$Species[1:90], 0.3, 1)
  expect_identical(c(dim(split$X_train), dim(split$X_test)), c(63L, 1L, 27L, 1L))
  expect_identical(split$y_test, iris[rownames(split$X_test), "Species"])
  expect_identical(unname(lengths(train_test_split(1:2, 1:2, seed = 1))), rep(1L, 4))
  expect_error(train_test_split(1:3, 1:2), "X has 3 rows, but y has 2")
})

test_that("feature_names has the names of the fit's columns, if they had any", {
  expect_identical(StandardScaler$new()$fit(iris[1:2])$feature_names, names(iris)[1:2])
  expect_null(StandardScaler$new()$fit(matrix(1:4, 2))$feature_names)
})
