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
  for (y in list(train$y, cut(train$y, 3, c("low", "mid", "high")))) {
    tree <- DecisionTree$new(NULL, mtry = 2)$fit(train[names(train) != "y"], y, weights)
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

test_that("as.party asks for the table", {
  expect_error(partykit::as.party(fit_tree(1:8, step)), "needs data")
})
