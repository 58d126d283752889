worded_table <- function(rows = 800) {
  set.seed(1)
  fillers <- c("the", "parcel", "came", "on", "time", "and", "my", "order", "was", "fine")
  filler <- function() sample(fillers, rows, TRUE)
  refund <- stats::runif(rows) < 0.3
  data <- data.frame(
    at = as.POSIXct("2021-01-01", tz = "UTC") + sample(6e7, rows),
    review = paste(filler(), filler(), ifelse(refund, "Refund!", "thanks"), filler(), filler()),
    debt = stats::runif(rows, 1, 9), income = stats::runif(rows, 1, 9)
  )
  weekend <- as.POSIXlt(data$at)$wday %in% c(0, 6)
  data$y <- 2 * weekend - 3 * refund + 2 * (data$debt / data$income > 0.8)
  data
}

test_that("vf_boost derives features, and explains on the user's columns", {
  data <- worded_table()
  model <- vf_boost(y ~ ., data[1:600, ], seed = 1)
  features <- model$features()
  expect_true(all(c("weekday(at)", 'review has "refund"') %in% features$feature))
  expect_identical(features$columns[features$feature == "debt / income"], list(c("debt", "income")))
  expect_identical(model$schema()$kind, c("time", "text", "number", "number"))
  expect_lt(mean((predict(model, data[601:800, ]) - data$y[601:800])^2), 0.05)
  expect_setequal(names(model$importance()), c("at", "review", "debt", "income"))
})

test_that("a tree derives them when asked, and says so in its rules", {
  data <- worded_table()
  expect_warning(plain <- vf_tree(y ~ ., data), "free text")
  expect_identical(unique(plain$features()$kind), "column")
  tree <- vf_tree(y ~ ., data, derive = TRUE, max_depth = 3)
  expect_match(tree$rules(), 'review has "refund"', fixed = TRUE)
  expect_match(tree$rules(), "weekday(at) > Fri", fixed = TRUE)
  expect_identical(tree$splits()$feature[[1]], 'review has "refund"')
  skip_if_not_installed("partykit")
  expect_error(partykit::as.party(tree), "derived feature")
})

test_that("a time's zone does not change its parts", {
  data <- worded_table()
  moved <- data
  attr(moved$at, "tzone") <- "Asia/Tokyo"
  fit <- function(rows) DecisionTree$new(derive = TRUE)$fit(y ~ ., rows)$to_bytes()
  expect_identical(fit(moved), fit(data))
})

test_that("midnights in any zone are their dates, in the fit and in new rows", {
  days <- as.Date("2021-01-01") + 0:499
  y <- as.double(as.POSIXlt(days)$wday %in% c(0, 6))
  zones <- c("UTC", "Europe/Berlin", "Europe/London", "Pacific/Auckland", "America/Chicago")
  forms <- c(list(days), lapply(zones, function(zone) as.POSIXct(format(days), zone)))
  for (fitted in forms) {
    tree <- DecisionTree$new(1, derive = TRUE)$fit(data.frame(day = fitted), y)
    expect_match(tree$rules(), "weekday(day) <= Fri", fixed = TRUE)
    expect_identical(tree$predict(data.frame(day = days)), y)
    expect_identical(tree$predict(data.frame(day = fitted)), y)
  }
  tree <- DecisionTree$new(1, derive = TRUE)$fit(data.frame(day = days), y)
  for (given in forms) expect_identical(tree$predict(data.frame(day = given)), y)
  saturdays <- lapply(zones, function(zone) list(day = as.POSIXct("2021-01-02", zone)))
  expect_identical(tree$predict(saturdays), rep(1, length(zones)))
})
