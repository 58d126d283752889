with_marks <- function(x, ...) formatC(x, format = "f", digits = 2, ...)

test_that("columns that R's formatters spelled give the clean table's tree", {
  withr::local_locale(LC_TIME = "C")
  for (seed in 1:5) {
    withr::local_seed(seed)
    amount <- sample(-5e8:5e8, 80) / 100
    day <- as.Date("1990-01-01") + sample(15000, 80)
    time <- .POSIXct(60 * sample(3e7, 80), "UTC")
    clean <- data.frame(a = amount, b = rev(amount), c = day, d = rev(day), e = time)
    spelled <- data.frame(
      a = paste0("$", with_marks(clean$a, big.mark = ",")),
      b = paste(with_marks(clean$b, big.mark = ".", decimal.mark = ","), "kg"),
      c = format(clean$c, "%d.%m.%Y"), d = format(clean$d, "%d-%b-%y"),
      e = format(clean$e, "%m/%d/%Y %I:%M %p")
    )
    y <- stats::rnorm(80)
    expected <- DecisionTree$new(NULL)$fit(clean, y)
    tree <- DecisionTree$new(NULL)$fit(spelled, y)
    expect_identical(tree$splits(), expected$splits())
    expect_identical(
      tree$schema()$format,
      c("$1,234.5", "1.234,5 kg", "DD.MM.YYYY", "DD-Mon-YY", "MM/DD/YYYY hh:mm AM")
    )
    expect_identical(expected$schema()$format, character(5))
    expect_identical(tree$predict(clean), y)
    expect_identical(unserialize(serialize(tree, NULL))$predict(as.list(spelled[7, ])), y[[7]])
  }
})

test_that("a number among records of text keeps its value", {
  tree <- DecisionTree$new()$fit(data.frame(x = c("2,5", "1.000,5")), c(0, 1))
  expect_identical(tree$predict(list(list(x = 1.018), list(x = "1.018"))), c(0, 1))
})

test_that("a spelled y has the residuals of the clean one", {
  cars <- transform(mtcars, price = paste0("$", with_marks(disp * 100, big.mark = ",")))
  expected <- vf_tree(round(disp * 100) ~ wt, cars, seed = 1)
  expect_equal(residuals(vf_tree(price ~ wt, cars, seed = 1)), residuals(expected))
})

test_that("a column with two readings is refused, unless it is a factor", {
  days <- c("03/04/2024", "05/06/2024")
  expect_error(fit_tree(data.frame(day = days), 1:2), 'column "day".*2024-04-03.*2024-03-04')
  expect_identical(fit_tree(data.frame(day = factor(days)), 1:2)$schema()$kind, "category")
})
