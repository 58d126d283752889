skip_if_not_installed("rpart")

rows <- probing_rows()

deep_rpart <- function(formula, data, ...) {
  rpart::rpart(formula, data, cp = 0, minsplit = 6, xval = 0, ...)
}

expect_as_rpart <- function(fit, rows, model = import_model(fit)) {
  if (fit$method == "class") {
    testthat::expect_identical(predict(model, rows), unname(predict(fit, rows, "class")))
    shares <- predict(fit, rows, "prob")
    rownames(shares) <- NULL
    testthat::expect_equal(predict(model, rows, "prob"), shares, tolerance = 1e-12)
  } else {
    testthat::expect_identical(predict(model, rows), unname(predict(fit, rows)))
  }
}

test_that("every row gets rpart's prediction, however it treats missing values", {
  for (gaps in c(0, 0.2)) {
    table <- peer_table(300, gaps)
    for (use in 0:2) {
      for (most in c(0, 5)) {
        for (data in list(table, with_three_classes(table))) {
          expect_as_rpart(deep_rpart(y ~ ., data, usesurrogate = use, maxsurrogate = most), rows)
        }
      }
    }
  }
})

test_that("a row that no split can place stops between children of the same size", {
  fit <- rpart::rpart(y ~ x, data.frame(x = 1:40, y = rep(c(10, 0), each = 20)))
  model <- import_model(fit)
  new <- data.frame(x = c(-Inf, 20, 20.5, Inf, NA))
  expect_identical(predict(model, new), c(10, 10, 0, 0, 5))
  expect_as_rpart(fit, new, model)
  expect_identical(model$splits()$n[[1]], 40L)
})

test_that("a tree keeps rpart's shape where no row can stop", {
  fit <- rpart::rpart(Kyphosis ~ ., rpart::kyphosis)
  splits <- import_model(fit)$splits()
  expect_equal(sort(splits$n), sort(fit$frame$n))
})

test_that("weights, priors, losses, rates and pruning carry over", {
  table <- peer_table(300, 0.1)
  classes <- with_three_classes(table)
  table$count <- round(exp(table$y / 2))
  table$time <- exp(table$y)
  losses <- rbind(c(0, 5, 1), c(1, 0, 1), c(4, 1, 0))
  fits <- list(
    rpart::rpart(y ~ ., classes, weights = rep(c(0.1, 1, 7), 100), cp = 0, usesurrogate = 1),
    rpart::rpart(y ~ a + shade, table, weights = rep(0:2, 100), cp = 0),
    deep_rpart(y ~ ., classes, parms = list(prior = c(0.7, 0.2, 0.1), loss = losses)),
    deep_rpart(y > 1 ~ a + shade, table, method = "class"),
    deep_rpart(cbind(time, count) ~ a + shade + grade, table),
    deep_rpart(y ~ a + shade + offset(as.numeric(flag)), stats::na.omit(table)),
    rpart::prune(deep_rpart(y ~ ., classes), 0.02),
    rpart::prune(deep_rpart(y ~ ., classes), 1),
    rpart::rpart(y ~ a + shade, table, cp = 1)
  )
  for (fit in fits) expect_as_rpart(fit, rows)
  skip_if_not_installed("survival")
  expect_as_rpart(deep_rpart(survival::Surv(time, count > 1) ~ a + shade, table), rows)
})

test_that("unused classes keep their place among the levels", {
  for (kept in list(1:100, 51:150, c(1:50, 101:150))) {
    fit <- rpart::rpart(Species ~ ., iris[kept, ])
    expect_identical(predict(import_model(fit), iris), unname(predict(fit, iris, "class")))
  }
})

test_that("a level that rpart would refuse as new counts as missing", {
  fit <- deep_rpart(y ~ ., peer_table(300))
  gaps <- is.na(rows$shade)
  renamed <- transform(rows, shade = ifelse(gaps, "violet", as.character(shade)))
  expect_identical(predict(import_model(fit), renamed), unname(predict(fit, rows)))
})

test_that("the formula's terms are computed as rpart computes them", {
  table <- stats::na.omit(peer_table(300))
  known <- rows[stats::complete.cases(rows), ]
  twice <- function(x) 2 * x
  limit <- 1
  formulas <- list(
    y ~ log(a + 20) + I(a * b) + I(b > limit) + twice(b),
    log(y + 9) ~ poly(a, 2) + scale(b) + factor(flag),
    y ~ cut(a, c(-Inf, -1, 0, 2, Inf)) + interaction(town, flag),
    y ~ . - a
  )
  for (formula in formulas) {
    fit <- deep_rpart(formula, table)
    expect_as_rpart(fit, known, unserialize(serialize(import_model(fit), NULL)))
  }
})

test_that("a column comes before a constant of the same name", {
  b <- 2
  model <- import_model(fit <- deep_rpart(y ~ I(a - b), peer_table(300)))
  expect_as_rpart(fit, rows, model)
  expect_as_rpart(fit, rows["a"], model)
  expect_warning(model$save(withr::local_tempfile()), "only R can compute")
})

test_that("the model file computes simple terms", {
  fit <- deep_rpart(y ~ log(a + 20) + I(b^2) + scale(b), peer_table(300, 0.1))
  expect_as_rpart(fit, rows, load_model(import_model(fit)$to_bytes()))
})

test_that("dates, matrices and names with spaces are read as in rpart", {
  widen <- function(table) {
    table$day <- as.Date("2020-01-01") + 4 * table$a
    table$pair <- cbind(table$b, table$b^2)
    table[["a shade"]] <- table$shade
    table
  }
  for (formula in list(y ~ day + `a shade`, y ~ pair)) {
    expect_as_rpart(deep_rpart(formula, widen(peer_table(300))), widen(rows))
  }
})

test_that("an imported tree saves, prints, explains and exports", {
  for (use in 1:2) {
    fit <- rpart::rpart(y ~ ., peer_table(300, 0.1), usesurrogate = use)
    expect_working_model(import_model(fit), rows[1:200, ])
  }
})

test_that("what cannot be imported is refused by name", {
  expect_error(import_model(stats::lm(mpg ~ wt, mtcars)), 'rpart or ranger, but x is of class "lm"')
  fit <- rpart::rpart(mpg ~ wt, mtcars)
  fit$method <- "user"
  expect_error(import_model(fit), "a method of your own")
  table <- data.frame(y = mtcars$mpg, car = I(as.matrix(mtcars[c("wt", "hp")])))
  expect_error(import_model(rpart::rpart(y ~ car, table)), '"carwt", a named column of a matrix')
  table <- data.frame(y = rep(c(1, 9, 1), 20), x = addNA(factor(rep(c("p", NA, "q"), 20))))
  expect_error(import_model(rpart::rpart(y ~ x, table)), 'empty label of column "x"')
})
