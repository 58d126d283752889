skip_if_not_installed("partykit")

test_that("a party predicts as its tree, for gaps and unseen levels too", {
  table <- mixed_table()
  table$town <- factor(table$town)
  table$grade <- cut(table$size, 6, letters[1:6], ordered_result = TRUE)
  table$`wait time` <- as.difftime(table$count, units = "hours")
  table$size[1:20] <- c(-Inf, Inf, NA, NA)
  train <- table[table$town != "Bern" & table$grade != "c" & !table$colour %in% "red", ]
  withr::local_seed(2)
  new <- list2DF(lapply(table, sample, 2000, TRUE))
  weights <- stats::rexp(nrow(train))
  classes <- cut(train$y, 3, c("low", "mid", "high"))
  for (case in list(list(train$y, 0), list(train$y, 3), list(classes, 0), list(classes, 3))) {
    tree <- DecisionTree$new(NULL, mtry = 2, surrogates = case[[2]])
    tree$fit(train[names(train) != "y"], case[[1]], weights)
    party <- partykit::as.party(tree, table)
    expect_identical(unname(predict(party, new, type = "node")), tree$apply(new) + 1L)
    expect_identical(unname(predict(party, new)), tree$predict(new))
    expect_identical(unname(predict(party)), tree$predict(table))
  }
  expect_equal(predict(party, new, type = "prob"), tree$predict_proba(new), ignore_attr = TRUE)
})

test_that("new rows may have other types and labels than the party's", {
  table <- mixed_table()
  tree <- DecisionTree$new(NULL)$fit(y ~ ., table)
  new <- transform(
    table,
    town = replace(town, 1:90, c("new", "", NA)), colour = rev(as.character(colour)),
    count = as.double(count)
  )
  expect_identical(unname(predict(partykit::as.party(tree, table), new)), tree$predict(new))
})

test_that("a party keeps the tree's own leaf values", {
  tree <- DecisionTree$new(2, criterion = "quantile", quantile = 0.9)$fit(mpg ~ ., mtcars)
  expect_identical(unname(predict(partykit::as.party(tree, mtcars), mtcars)), tree$predict(mtcars))
})

test_that("odd trees convert, print and plot", {
  withr::local_pdf(NULL)
  columns <- list(
    c(1, 1, 1), c(1, 2, NA), c(5, 5, -Inf), c(TRUE, TRUE, FALSE), factor(c("a", "a", NA)),
    factor(c("a", "b", NA)), ordered(c("a", "b", NA)), ordered(c("a", "b", "c"))
  )
  for (column in columns) {
    X <- data.frame(x = column)
    tree <- fit_tree(X, c("no", "no", "yes"))
    party <- partykit::as.party(tree, X)
    expect_identical(as.character(predict(party, X)), tree$predict(X))
    expect_output(print(party), "no \\(n = ")
    expect_no_error(plot(party))
  }
})

test_that("new times and durations may be in any unit or zone", {
  withr::local_seed(3)
  start <- as.POSIXct("2024-03-01", "Asia/Tokyo")
  table <- data.frame(
    wait = as.difftime(stats::runif(200, 0, 9), units = "hours"),
    at = start + stats::runif(200, 0, 3e6), day = as.Date("2024-01-01") + sample(40, 200, TRUE),
    town = sample(c("a", "b", "c"), 200, TRUE)
  )
  minutes <- table$wait
  units(minutes) <- "mins"
  swapped <- transform(table, wait = minutes, at = as.Date(at), day = as.POSIXct(day) + 50000)
  listed <- replace(table, "at", list(as.POSIXlt(table$at, "America/Lima")))
  for (threshold in c("midpoint", "observed")) {
    tree <- DecisionTree$new(NULL, threshold = threshold)$fit(table, stats::rnorm(200))
    for (data in list(table, swapped, listed)) {
      party <- partykit::as.party(tree, data)
      for (new in list(table, swapped, listed, transform(table, wait = NA, at = NA))) {
        expect_identical(unname(predict(party, new)), tree$predict(new))
      }
    }
  }
  expect_error(predict(party, transform(table, wait = 3)), '"wait" must hold durations')
})

test_that("as.constparty finds y in the table, and predicts as the tree", {
  withr::local_pdf(NULL)
  table <- cbind(id = 1:300, mixed_table())
  table$town <- iconv(table$town, "UTF-8", "ASCII", "?") # The PDF device has only Latin letters.
  new <- transform(table, town = replace(town, 1:30, c("new", NA)))
  for (y in list(table$y, cut(table$y, 3, c("low", "mid", "high")))) {
    table$y <- y
    tree <- DecisionTree$new(3)$fit(y ~ . - id, table)
    party <- partykit::as.constparty(partykit::as.party(tree, table))
    expect_identical(party$fitted[["(response)"]], y)
    expect_equal(unname(predict(party, new)), tree$predict(new))
    expect_output(print(party), "colour in ")
    expect_no_error(plot(party))
  }
  expect_equal(predict(party, new, type = "prob"), tree$predict_proba(new), ignore_attr = TRUE)
})

test_that("as.constparty uses the y and the weights that as.party was given", {
  cars <- mtcars[c("wt", "hp")]
  tree <- DecisionTree$new(2)$fit(cars, mtcars$mpg, mtcars$carb)
  party <- partykit::as.constparty(partykit::as.party(tree, cars, mtcars$mpg, mtcars$carb))
  expect_equal(unname(predict(party, cars)), tree$predict(cars))
  expect_error(partykit::as.party(tree, cars, 1:3), "y needs a value for each row")
})

test_that("as.party asks for the table", {
  expect_error(partykit::as.party(fit_tree(1:8, step)), "needs data")
})

test_that("as.constparty of a tree with class_weight has rpart's shares under those priors", {
  table <- rpart::kyphosis
  priors <- list(prior = c(0.5, 0.5))
  theirs <- rpart::rpart(Kyphosis ~ Start, table, parms = priors, maxdepth = 1, cp = 0)
  for (class_weight in list("balanced", c(present = 64, absent = 17))) {
    tree <- DecisionTree$new(1, class_weight = class_weight)$fit(Kyphosis ~ Start, table)
    party <- partykit::as.constparty(partykit::as.party(tree, table))
    expect_equal(predict(party, table, type = "prob"), predict(theirs), ignore_attr = TRUE)
  }
})

test_that("a tree from vf_tree gives as.constparty its own rows and weights", {
  tree <- vf_tree(Ozone ~ Temp + Wind, airquality, Day, Month > 5, ccp_alpha = 0, max_depth = 2)
  for (party in list(partykit::as.party(tree), partykit::as.party(tree, airquality))) {
    predicted <- predict(partykit::as.constparty(party), airquality)
    expect_equal(unname(predicted), predict(tree, airquality))
  }
})

test_that("a party places the levels that the tree knows and data lacks", {
  table <- data.frame(town = letters[1:6])
  tree <- fit_tree(table, c(5, 1, 4, 2, 6, 3))
  party <- partykit::as.party(tree, table[1:2, , drop = FALSE])
  expect_equal(unname(predict(party, table)), c(5, 1, 4, 2, 6, 3))
})

test_that("a party of dates takes a midnight in any zone as its date", {
  days <- data.frame(day = as.Date("2021-01-01") + 0:31, y = as.double(1:32))
  party <- partykit::as.party(DecisionTree$new(5)$fit(y ~ day, days), days)
  midnights <- data.frame(day = as.POSIXct(format(days$day), "Pacific/Auckland"))
  expect_identical(unname(predict(party, midnights)), unname(predict(party, days)))
})
