test_that("SQLite scores a table through DBI as predict does", {
  skip_if_not_installed("RSQLite")
  rows <- mixed_table()
  connection <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
  DBI::dbWriteTable(connection, "it's \"new\"", transform(rows, day = format(day)))
  score <- function(model) DBI::dbGetQuery(connection, model$to_sql("it's \"new\"", "sqlite"))

  booster <- vf_boost(y ~ ., rows, ntrees = 30)
  expect_identical(score(booster)$prediction, predict(booster, rows))
  forest <- vf_forest(colour ~ ., rows, ntrees = 9)
  scored <- score(forest)
  expect_identical(scored$prediction, as.character(predict(forest, rows)))
  expect_equal(scored$probability_red, predict(forest, rows, "prob")[, "red"], tolerance = 1e-13)

  DBI::dbWriteTable(connection, "days as numbers", rows)
  query <- booster$to_sql("days as numbers", "sqlite")
  expect_error(DBI::dbGetQuery(connection, query), 'column "day" must hold ISO 8601 text')
})

test_that("metadata goes into the file, and stays with the loaded model", {
  path <- withr::local_tempfile()
  pairs <- c(owner = "K\u00f6ln", note = "")
  steps <- list(StandardScaler$new(), DecisionTree$new())
  for (model in list(DecisionTree$new(), LinearRegression$new(), Pipeline$new(steps))) {
    expect_null(model$metadata)
    model$fit(mtcars[-1], mtcars$mpg)$save(path, metadata = as.list(pairs))
    loaded <- load_model(path)
    expect_identical(loaded$metadata, pairs)
    expect_identical(loaded$to_bytes(), readBin(path, "raw", file.size(path)))
    expect_null(loaded$fit(mtcars[-1], mtcars$mpg)$metadata)
  }
  for (bad in list(c(a = 1), "a", c(a = NA_character_), c(a = "", a = ""), list(a = letters))) {
    expect_error(model$save(path, metadata = bad), "metadata")
  }
})
