# A table for rpart and ranger. Its columns are related, so that splits have surrogates, and the
# numbers are halves, so that many children are the same size. `gaps` is the share that is missing.
peer_table <- function(rows, gaps = 0, seed = 1) {
  withr::local_seed(seed)
  a <- stats::rnorm(rows)
  near_a <- function() a + stats::rnorm(rows, sd = 0.7)
  shades <- c("red", "blue", "pink", "grey", "amber", "teal")
  table <- data.frame(
    a = round(4 * a) / 2, b = round(-4 * near_a()) / 2,
    shade = factor(shades[findInterval(near_a(), -2:2 / 2) + 1], sort(shades, decreasing = TRUE)),
    grade = cut(near_a(), c(-Inf, -1, 0, 1, Inf), c("low", "mid", "high", "top"), ordered = TRUE),
    town = sample(c("Oslo", "Bern", "Rome"), rows, TRUE), flag = near_a() > 0
  )
  y <- a + as.integer(table$shade) %% 2 + (table$town == "Oslo") + stats::rnorm(rows, sd = 0.5)
  table[] <- lapply(table, function(column) replace(column, stats::runif(rows) < gaps, NA))
  cbind(table, y)
}

with_three_classes <- function(table) {
  table$y <- cut(table$y, c(-Inf, 0.3, 1.3, Inf), c("small", "large", "huge"))
  table
}

# New rows, with each column shuffled on its own so that levels reach nodes that lacked them. The
# numbers are quarters, which is where the thresholds are, and the numbers just beside those.
probing_rows <- function(rows = 2000) {
  table <- peer_table(rows, gaps = 0.3, seed = 2)
  withr::local_seed(3)
  for (name in c("a", "b")) {
    quarters <- table[[name]] + sample(c(0, 0.25), rows, TRUE)
    table[[name]] <- quarters * sample(1 + c(0, 0, -1, 1) * 2^-52, rows, TRUE)
  }
  table[] <- lapply(table, sample)
  table[1, ] <- NA
  table
}

# Whether an imported model can do what a fitted one does with those `rows`.
expect_working_model <- function(model, rows) {
  path <- withr::local_tempfile()
  model$save(path)
  expected <- predict(model, rows)
  testthat::expect_identical(predict(load_model(path), rows), expected)
  testthat::expect_identical(predict(unserialize(serialize(model, NULL)), rows), expected)
  testthat::expect_output(print(summary(model)), "[Ii]mported")
  explained <- model$explain(rows)
  testthat::expect_equal(unname(rowSums(explained$values)) + explained$base_values, expected)

  testthat::skip_if_not_installed("RSQLite")
  database <- DBI::dbConnect(RSQLite::SQLite())
  withr::defer(DBI::dbDisconnect(database))
  DBI::dbWriteTable(database, "new_rows", rows)
  found <- DBI::dbGetQuery(database, model$to_sql("new_rows", "sqlite"))
  testthat::expect_equal(found$prediction, expected)
}
