table <- mixed_table()
X <- table[names(table) != "y"]
tree <- fit_tree(X, table$y, max_depth = 8)

test_that("columns are matched by name, and extra ones are never read", {
  other <- rev(X)
  other$notes <- as.list(seq_len(nrow(X)))
  expect_identical(tree$predict(other), tree$predict(X))
  expect_error(tree$predict(X[-2]), 'no column "count"')
  expect_error(tree$predict(cbind(X, X["size"])), 'more than one column named "size"')
})

test_that("a matrix is matched by name, or by position when one side has no names", {
  numbers <- as.matrix(iris[1:4])
  named <- fit_tree(numbers, iris$Species)
  expected <- named$predict(iris)
  expect_identical(named$to_bytes(), bytes_of(iris[1:4], iris$Species))
  expect_identical(named$predict(cbind(extra = 0, numbers[, 4:1])), expected)
  expect_identical(named$predict(unname(numbers)), expected)
  expect_error(named$predict(unname(numbers[, 1:3])), "3 columns, but the model was fitted on 4")

  unnamed <- fit_tree(unname(numbers), iris$Species)
  expect_identical(unnamed$predict(iris[1:4]), expected)
  expect_named(unnamed$importance(), paste0("x", 1:4))
  expect_null(unnamed$feature_names)
  expect_identical(named$feature_names, names(iris)[1:4])
  expect_identical(unnamed$n_features, 4L)
})

test_that("integer, logical and text matrices are read as what they hold", {
  counts <- matrix(c(1:7, NA, 8:1), 8)
  expect_identical(bytes_of(counts, step), bytes_of(counts + 0, step))
  expect_identical(bytes_of(counts > 4, step), bytes_of((counts > 4) + 0, step))
  text <- cbind(a = letters[c(1, 3, 1, 3, 2, 4, 2, 4)])
  expect_identical(bytes_of(text, step), bytes_of(as.data.frame(text), step))
  expect_identical(bytes_of(1:8, step), bytes_of(matrix(1:8), step))
})

test_that("a tibble, a data.table and a named list give the data frame's model", {
  for (other in list(tibble::as_tibble(table), data.table::as.data.table(table), as.list(table))) {
    expect_identical(bytes_of(y ~ ., other, max_depth = 8), tree$to_bytes())
    expect_identical(tree$predict(other), tree$predict(X))
  }
})

test_that("categories are matched by label, never by code", {
  expected <- tree$predict(X)
  reordered <- transform(X, colour = factor(colour, c("pink", "blue", "red", "green")))
  expect_identical(tree$predict(reordered), expected)
  expect_identical(bytes_of(reordered, table$y, max_depth = 8), tree$to_bytes())
  expect_identical(tree$predict(transform(X, colour = as.character(colour))), expected)
  expect_identical(tree$predict(transform(X, colour = addNA(colour))), expected)
  expect_identical(tree$predict(transform(X, town = factor(town))), expected)
  green <- X$colour %in% "green"
  expect_identical(tree$predict(droplevels(X[green, ])), expected[green])
})

test_that("empty text is missing, and the text NA is not", {
  y <- c(0, 0, 1, 1)
  expect_identical(bytes_of(c("a", "a", "", NA), y), bytes_of(factor(c("a", "a", NA, NA)), y))
  expect_identical(fit_tree(c("NA", "NA", NA, NA), y)$predict(c("NA", NA)), c(0, 1))
})

test_that("an ordered factor splits by its order", {
  sizes <- c("small", "medium", "large")
  x <- ordered(sizes[c(1, 1, 2, 2, 3)], sizes)
  y <- c(0, 0, 9, 9, 0)
  expect_identical(fit_tree(x, y, max_depth = 1)$predict(sizes), c(0, 6, 6))
  expect_identical(fit_tree(as.character(x), y, max_depth = 1)$predict(sizes), c(0, 9, 0))
})

test_that("an unseen category, and a row of logical NA, go to the larger child", {
  for (x in list(c("a", "b", "b"), 1:3, as.Date("2020-01-01") + 0:2)) {
    expect_identical(fit_tree(data.frame(x), c(1, 2, 2))$predict(data.frame(x = NA)), 2)
  }
  expect_identical(fit_tree(c("a", "b", "b"), c(1, 2, 2))$predict("new"), 2)
})

test_that("50,000 categories fit", {
  x <- sprintf("id%d", rep(1:50000, 2))
  y <- rep(1:50000 %% 3 == 0, 2)
  expect_identical(fit_tree(x, y, max_depth = 1)$predict(x), y)
})

test_that("dates and times are seconds since 1970 UTC, in any form and zone", {
  withr::local_timezone("America/New_York")
  days <- as.Date("1945-05-05") + 0:7
  seconds <- as.double(days) * 86400
  dated <- fit_tree(days, step)
  expect_match(dated$rules(), "1945-05-08")
  expect_identical(dated$splits()$threshold[[1]], mean(seconds[4:5]))
  tokyo <- .POSIXct(seconds, "Asia/Tokyo")
  for (x in list(tokyo, .POSIXct(seconds), as.POSIXlt(tokyo), data.table::as.IDate(days))) {
    expect_identical(bytes_of(x, step), dated$to_bytes())
  }
  frame <- data.frame(id = 1:8)
  frame$when <- as.POSIXlt(tokyo)
  expect_identical(dated$predict(frame["when"]), as.double(step))
})

test_that("durations are seconds, whatever their unit", {
  model <- fit_tree(as.difftime(1:8, units = "hours"), step)
  expect_identical(bytes_of(as.difftime(60 * 1:8, units = "mins"), step), model$to_bytes())
  expect_identical(model$splits()$threshold[[1]], 4.5 * 3600)
})

test_that("integer64 is read by value", {
  numbers <- c(-30123456789, -1, 0, NA, 30123456789 + 0:3)
  expect_identical(bytes_of(bit64::as.integer64(numbers), step), bytes_of(numbers, step))
})

test_that("a column that scale() left as a matrix is a column", {
  scaled <- data.frame(a = 1:8)
  scaled$a <- scale(scaled$a)
  expect_identical(bytes_of(scaled, step), bytes_of(data.frame(a = c(scaled$a)), step))
})

test_that("what cannot be read is refused by name", {
  with_column <- function(values) {
    frame <- data.frame(fine = 1:8)
    frame$`odd one` <- values
    frame
  }
  expect_error(fit_tree(with_column(as.list(1:8)), step), 'column "odd one" is a list')
  expect_error(fit_tree(with_column(1:8 + 1i), step), 'column "odd one" holds complex')
  expect_error(fit_tree(with_column(as.raw(1:8)), step), 'column "odd one" holds raw')
  expect_error(fit_tree(with_column(matrix(0, 8, 2)), step), 'column "odd one" is a matrix')
  expect_error(fit_tree(with_column(iris[1:8, ]), step), 'column "odd one" is a matrix or a table')
  expect_error(fit_tree(cbind(a = 1:8, a = 1:8), step), 'more than one column named "a"')
  expect_error(fit_tree(list(a = 1:8, b = 1), step), 'column "b" does not have one value')
  expect_error(fit_tree(NULL, step), "X must be a data frame")
  expect_error(fit_tree(array(0, c(8, 2, 2)), step), "X must be a data frame")
  expect_error(tree$predict(transform(X, size = "big")), 'column "size" held numbers')
  expect_error(tree$predict(transform(X, day = "1 January")), 'column "day" held dates')
})

test_that("the input is never modified", {
  before <- serialize(table, NULL)
  fit_tree(y ~ ., table)$predict(table)
  expect_identical(serialize(table, NULL), before)
})
