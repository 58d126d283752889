skip_if_not_installed("ranger", "0.17.0") # The first to take missing values.

rows <- probing_rows(1000)
# ranger cannot predict text that has missing values.
rows$town <- factor(rows$town)

small_ranger <- function(data, ...) {
  ranger::ranger(y ~ ., data, num.trees = 7, seed = 1, num.threads = 1, ...)
}

expect_as_ranger <- function(fit, rows) {
  model <- import_model(fit)
  expected <- predict(fit, rows, num.threads = 1)$predictions
  if (fit$treetype == "Classification") {
    # ranger breaks a tie of votes at random.
    is_clear <- apply(predict(model, rows, "prob"), 1, function(row) sum(row == max(row)) == 1)
    testthat::expect_gt(mean(is_clear), 0.7)
    testthat::expect_identical(predict(model, rows)[is_clear], expected[is_clear])
  } else {
    found <- predict(model, rows, if (is.matrix(expected)) "prob" else "response")
    testthat::expect_lt(max(abs(found - expected)), 1e-12)
    testthat::expect_identical(colnames(found), colnames(expected))
  }
}

test_that("every row gets ranger's prediction, however it treats factors and missing values", {
  # Labels that the fit did not see, and levels in another order.
  rows$shade <- factor(replace(as.character(rows$shade), 2:100, "violet"))
  rows$grade <- factor(replace(as.character(rows$grade), 51:150, "extra"))
  for (gaps in c(0, 0.2)) {
    numbers <- peer_table(300, gaps)
    classes <- with_three_classes(numbers)
    for (how in c("ignore", "order", "partition")) {
      grow <- function(...) small_ranger(..., respect.unordered.factors = how)
      expect_as_ranger(grow(numbers), rows)
      expect_as_ranger(grow(classes), rows)
      expect_as_ranger(grow(classes, probability = TRUE), rows)
    }
  }
})

test_that("ranger's other ways of growing carry over", {
  numbers <- peer_table(300)
  classes <- with_three_classes(numbers)
  fits <- list(
    small_ranger(numbers, splitrule = "extratrees"),
    small_ranger(numbers, node.stats = TRUE),
    small_ranger(numbers, min.node.size = 1000),
    small_ranger(classes, probability = TRUE, node.stats = TRUE),
    small_ranger(classes, class.weights = c(5, 1, 1), min.node.size = 30),
    small_ranger(transform(numbers, y = y > 1)),
    small_ranger(transform(classes, y = c(7, -1, 3)[y]), classification = TRUE),
    suppressWarnings(small_ranger(classes[classes$y != "large", ]))
  )
  for (fit in fits) expect_as_ranger(fit, rows)
  fit <- ranger::ranger(x = as.matrix(numbers[1:2]), y = numbers$y, num.trees = 7, seed = 1)
  expect_as_ranger(fit, as.matrix(rows[2:1]))
})

test_that("a factor of over 32 levels is split as in ranger", {
  withr::local_seed(1)
  table <- data.frame(code = factor(sample(50, 600, TRUE)), x = stats::rnorm(600))
  table$y <- as.integer(table$code) %% 7 + table$x
  new <- data.frame(code = factor(c(1:52, NA)), x = 0)
  expect_as_ranger(small_ranger(table, splitrule = "extratrees"), new)
  expect_as_ranger(small_ranger(table, respect.unordered.factors = "order"), new)
})

test_that("dates and times are split as in ranger, also by the saved model", {
  table <- data.frame(day = as.Date("2020-01-01") + 1:100, at = .POSIXct(3600 * 1:100 %% 7, "EST"))
  fit <- small_ranger(cbind(table, y = 1:100 + 9 * 1:100 %% 7))
  expect_equal(predict(load_model(import_model(fit)$to_bytes()), table), predict(fit, table)[[1]])
})

test_that("a level for missing values takes them", {
  with_level <- function(table) transform(table, shade = addNA(shade))
  for (how in c("ignore", "partition")) {
    fit <- small_ranger(with_level(peer_table(300, 0.2)), respect.unordered.factors = how)
    expect_as_ranger(fit, with_level(rows))
  }
})

test_that("with node.stats, SHAP values start from the mean of the training rows", {
  table <- peer_table(300)
  fit <- small_ranger(table, node.stats = TRUE, replace = FALSE, sample.fraction = 1)
  expect_equal(import_model(fit)$explain(table[1, ])$base_values, mean(table$y))
})

test_that("an imported forest saves, prints, explains and exports", {
  fit <- small_ranger(peer_table(300, 0.1), respect.unordered.factors = "partition", max.depth = 5)
  expect_working_model(import_model(fit), rows[1:200, ])
})

test_that("what cannot be imported is refused by name", {
  table <- peer_table(100)
  expect_error(import_model(small_ranger(table, write.forest = FALSE)), "write.forest = FALSE")
  fit <- small_ranger(table, respect.unordered.factors = "partition")
  fit$forest$covariate.levels <- NULL
  expect_error(import_model(fit), 'levels that column "shade"')
  skip_if_not_installed("survival")
  fit <- ranger::ranger(survival::Surv(time, status) ~ ., survival::veteran, num.trees = 2)
  expect_error(import_model(fit), "survival forest")
})

test_that("an older ranger's forest is refused if a column may have been a factor", {
  as_older <- function(fit) {
    fit$max.depth <- fit$forest$covariate.levels <- NULL
    fit
  }
  cars <- data.frame(y = mtcars$mpg, cyl = factor(mtcars$cyl), wt = mtcars$wt)
  expect_error(import_model(as_older(small_ranger(cars))), 'column "cyl" had', fixed = TRUE)
  fit <- small_ranger(cars[-2])
  expect_equal(predict(import_model(as_older(fit)), cars), predict(fit, cars)$predictions)
})
