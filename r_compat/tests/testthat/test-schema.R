# How columns are read at fit, and how the fitted schema reads new ones.

predictions <- function(model, x) model$predict(list2DF(list(x = x)))

# A tree that predicts each label's position, and -1 for an unseen label.
lookup <- function(labels) {
  X <- data.frame(x = factor(c(labels, "other")))
  weights <- c(rep(1, length(labels)), 100)
  DecisionTree$new(NULL)$fit(X, c(seq_along(labels), -1), weights)
}

test_that("text with markers is the numbers, logicals or dates that it spells", {
  table <- mixed_table()
  text <- table
  for (name in c("count", "flag", "day")) {
    text[[name]] <- replace(as.character(table[[name]]), is.na(table[[name]]), "?")
  }
  model <- fit_tree(y ~ ., table)
  expect_identical(bytes_of(y ~ ., text), model$to_bytes())
  expect_identical(model$predict(text), model$predict(table))
  expect_identical(
    model$schema()$kind, c("number", "number", "category", "category", "number", "date")
  )
  expect_identical(model$schema()$levels[2:3], list(character(), c("blue", "green", "red")))
  expect_identical(StandardScaler$new()$fit(text["count"])$schema()$kind, "number")
})

test_that("amounts that no format reads are refused, unless they are a factor", {
  amounts <- paste0("<", format(1000.5 + 1:40, big.mark = ","))
  expect_error(fit_tree(data.frame(price = amounts), 1:40), 'column "price".*"<1,001.5".*factor')
  expect_warning(fit_tree(data.frame(price = amounts[1:5]), 1:5), "read as categories")
  expect_identical(fit_tree(data.frame(price = factor(amounts)), 1:40)$schema()$kind, "category")
})

test_that("a value finds its category whatever its type or case", {
  expect_identical(predictions(lookup(c("02134", "10001")), c(2134L, 10001L, 5L)), c(1, 2, -1))
  expect_identical(predictions(lookup(c(1e5, 7)), c("100000", "1e+05", "7.0")), c(1, 1, 2))
  expect_identical(lookup(1e5)$schema()$levels[[1]], c("100000", "other"))
  towns <- lookup(c("London", "Orl\u00e9ans", "Stra\u00dfe"))
  given <- c("london ", "Orle\u0301ans", "ORL\u00c9ANS", "STRASSE", "Leeds")
  expect_identical(predictions(towns, given), c(1, 2, 2, 3, -1))
  # read.csv takes a column that holds only F for logical.
  expect_identical(predictions(lookup(c("F", "M")), read.csv(text = "x\nF")$x), 1)
})

test_that("a batch without a known label gets a warning, which may become an error", {
  model <- lookup("a")
  expect_warning(predictions(model, rep("b", 20)), 'column "x" has no label')
  expect_silent(predictions(model, rep("b", 19)))
  withr::local_options(warn = 2)
  stopped <- tryCatch(predictions(model, rep("b", 20)), warning = function(w) "stopped")
  expect_identical(stopped, "stopped")
  expect_identical(predictions(model, "a"), 1)
})

test_that("records and a CSV give the predictions of the typed table", {
  table <- mixed_table(60)
  table$size <- round(table$size, 3)
  table$code <- factor(rep(c(1e5, 7, 0.5), 20))
  model <- RandomForest$new(10, NULL, mode = "regression")$fit(y ~ ., table)
  expected <- model$predict(table)
  for (gaps in list(list(), list(na = "null"))) {
    json <- do.call(jsonlite::toJSON, c(list(table), gaps))
    expect_identical(model$predict(jsonlite::parse_json(json)), expected)
  }
  expect_identical(vapply(jsonlite::parse_json(json), function(x) model$predict(x), 0), expected)
  rows <- lapply(seq_len(nrow(table)), function(i) as.list(table[i, ]))
  expect_identical(model$predict(rows), expected)
  expect_error(model$predict(lapply(rows, `[`, -1)), 'no column "size"')
  rows[[1]]$size <- "big"
  expect_error(model$predict(rows), 'column "size".*row 1 .* has "big"')

  path <- withr::local_tempfile()
  data.table::fwrite(table, path)
  expect_identical(model$predict(read.csv(path, encoding = "UTF-8")), expected)
})

test_that("records may differ in a value's class, and have unused fields of any shape", {
  records <- function(...) lapply(list(...), function(x) list(tags = c("a", "b"), x = x))
  numbers <- fit_tree(list(x = 1:3), 1:3)
  expect_identical(numbers$predict(records(bit64::as.integer64(1), 2.9, "2")), c(1, 3, 2))
  expect_identical(numbers$predict(records(3)[[1]]), 3)
  hours <- fit_tree(list(x = as.difftime(1:3, units = "hours")), 1:3)
  given <- records(lubridate::hours(3), as.difftime(120, units = "mins"), "1:00")
  expect_identical(hours$predict(given), c(3, 2, 1))
  expect_error(hours$predict(records(lubridate::hours(3), 5)), 'row 2 .* has "5"')
})

test_that("durations of any class are their seconds, and refuse plain numbers", {
  periods <- lubridate::period(month = c(0, 0, 0, 1), day = 0:3, minute = 4:1, second = 1:4)
  seconds <- as.difftime(lubridate::period_to_seconds(periods), units = "secs")
  model <- fit_tree(list(x = seconds), 1:4)
  expect_identical(bytes_of(list(x = periods), 1:4), model$to_bytes())
  expect_identical(bytes_of(list(x = lubridate::as.duration(periods)), 1:4), model$to_bytes())
  expect_error(predictions(model, 3), 'column "x" held durations.*row 1 .* has 3')
  expect_error(fit_tree(1:4, periods), "y holds durations")
})

test_that("haven's user-missing codes are missing, and full labels are categories", {
  ages <- haven::labelled_spss(c(20, 30, 99, -1), c(young = 20, refused = 99), 99, c(-9, -1))
  model <- fit_tree(list(x = ages), 1:4)
  expect_identical(model$to_bytes(), bytes_of(list(x = c(20, 30, NA, NA)), 1:4))
  expect_identical(predictions(model, ages[1]), 1)

  labels <- c(north = 1, south = 2, west = 3)
  regions <- haven::labelled(c(1, 2, 3, NA), labels)
  model <- fit_tree(list(x = regions), 1:4)
  expect_identical(model$to_bytes(), bytes_of(list(x = haven::as_factor(regions)), 1:4))
  expect_identical(predictions(model, haven::labelled(c(3, 4), labels))[[1]], 3)
  expect_identical(as.character(fit_tree(1:3, regions[1:3])$predict(2)), "south")
})

test_that("a forest without a mode refuses counts, and takes class codes", {
  days <- airquality[!is.na(airquality$Ozone), ]
  both <- 'mode="regression".*mode="classification"'
  expect_error(RandomForest$new()$fit(Ozone ~ ., days), both)
  expect_error(RandomForest$new()$fit(1:2, as.Date("2024-01-01") + 0:1), both)
  expect_identical(RandomForest$new(2)$fit(Month ~ ., days)$classes, 5:9)
})

test_that("a text y is numbers if it spells them, and doubtful classes are refused", {
  expect_identical(bytes_of(1:2, c("3.75", "1")), bytes_of(1:2, c(3.75, 1)))
  expect_error(fit_tree(1:2, c("Yes", "yes")), 'both "Yes" and "yes"')
  expect_length(fit_tree(1:2, factor(c("Yes", "yes")))$classes, 2)
  halves <- as.Date("2024-01-01") + c(0, 0.5)
  expect_error(fit_tree(1:2, halves, mode = "classification"), "both read 2024-01-01")
})
