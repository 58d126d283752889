y <- factor(iris$Species, rev(levels(iris$Species)))
forest <- RandomForest$new(5, NULL, oob_score = TRUE, class_weight = c(setosa = 2))
forest$fit(iris[1:4], y)

test_that("a loaded model predicts alike, and refits to the same bytes", {
  path <- withr::local_tempfile(pattern = "a model ")
  forest$save(path)
  expect_identical(readBin(path, "raw", 1e6), forest$to_bytes())
  for (loaded in list(load_model(path), load_model(forest$to_bytes()))) {
    expect_s4_class(loaded, "vectorforge_RandomForest")
    expect_identical(loaded$predict(iris), forest$predict(iris))
    expect_identical(loaded$oob_score, TRUE)
    expect_identical(loaded$oob_result, forest$oob_result)
    expect_null(loaded$max_depth)
    expect_identical(loaded$fit(iris[1:4], y)$to_bytes(), forest$to_bytes())
  }
})

test_that("saveRDS works in a new process that has not attached the package", {
  path <- withr::local_tempfile()
  saveRDS(forest, path)
  results <- callr::r(function(path, y) {
    model <- readRDS(path)
    list(
      model$predict(iris), predict(model, iris, type = "prob"), model$oob_result,
      utils::capture.output(model), model$copy()$fit(iris[1:4], y)$to_bytes()
    )
  }, list(path, y))
  expect_identical(results, list(
    forest$predict(iris), forest$predict_proba(iris), forest$oob_result,
    utils::capture.output(forest), forest$to_bytes()
  ))
})

test_that("a serialized model is small, and holds no training data", {
  size <- function(rows) {
    data <- data.frame(x = seq_len(rows) + 0.5, y = rep(c("a", "b"), each = rows / 2))
    length(serialize(DecisionTree$new()$fit(y ~ ., data), NULL))
  }
  expect_lt(size(1e5), 20000)
})

test_that("a copy is independent", {
  before <- forest$to_bytes()
  for (copy in list(forest$copy(), unserialize(serialize(forest, NULL)))) {
    expect_identical(copy$predict(iris), forest$predict(iris))
    copy$ntrees <- 2
    copy$fit(iris[1:100, 1:2], y[1:100])
    expect_identical(c(copy$n_features, forest$n_features), c(2L, 4L))
    expect_identical(forest$ntrees, 5)
    expect_identical(forest$to_bytes(), before)
  }
})

test_that("a damaged or absent file is an error that says which", {
  bytes <- forest$to_bytes()
  expect_error(load_model(bytes[1:200]), "truncated")
  expect_error(load_model(replace(bytes, 200, !bytes[200])), "corrupt")
  expect_error(load_model(charToRaw(strrep("not a model ", 9))), "not a vectorforge model")
  expect_error(load_model(tempfile()), "there is no file")
  expect_error(load_model(3), "name of one file")
})

test_that("a save that fails says why, and leaves nothing behind", {
  folder <- withr::local_tempdir()
  expect_error(forest$save(file.path(folder, "absent", "model")), "cannot save the model")
  expect_error(forest$save(folder), "cannot save the model")
  expect_error(forest$save(NA_character_), "name of one file")
  expect_length(list.files(folder, all.files = TRUE, no.. = TRUE), 0)
})

test_that("bytes that no call has asked for yet are still saved, in every serial format", {
  fit <- function() DecisionTree$new()$fit(Species ~ ., iris)
  expected <- fit()$to_bytes()
  for (version in 2:3) {
    model <- fit()
    gc()
    copy <- unserialize(serialize(model, NULL, version = version))
    expect_identical(copy$to_bytes(), expected)
    expect_identical(copy$predict(iris), model$predict(iris))
  }
})
