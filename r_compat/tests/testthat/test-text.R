utf8 <- c("K\u00f6ln", "K\u00f6ln", "M\u00e4rz", "Zug")
latin1 <- iconv(utf8, "UTF-8", "latin1")
unmarked <- vapply(utf8, function(text) rawToChar(charToRaw(text)), "", USE.NAMES = FALSE)

# The text is the column, its name and the labels.
fit_on <- function(text, as_column = identity) {
  frame <- stats::setNames(data.frame(as_column(text)), text[[1]])
  DecisionTree$new(class_weight = stats::setNames(2, text[[3]]))$fit(frame, text)
}

test_that("the encoding and the locale change nothing", {
  expected <- fit_on(utf8)
  for (locale in c(Sys.getlocale("LC_CTYPE"), "C")) {
    withr::local_locale(LC_CTYPE = locale)
    for (text in list(utf8, latin1, unmarked, c(latin1[1], unmarked[2], utf8[3:4]))) {
      tree <- fit_on(text)
      expect_identical(tree$to_bytes(), expected$to_bytes())
      expect_identical(fit_on(text, factor)$to_bytes(), expected$to_bytes())
      expect_identical(tree$predict(text), utf8)
      expect_identical(tree$score(text, unmarked), 1)
    }
  }
})

test_that("a process under LC_ALL=C gives the same model, from a formula too", {
  stored <- callr::r(function(bytes) {
    text <- vapply(bytes, rawToChar, "")
    frame <- stats::setNames(data.frame(text, y = 1:4), c(text[[1]], "y"))
    formula <- stats::as.formula(call("~", quote(y), as.name(text[[1]])))
    vectorforge::DecisionTree$new()$fit(formula, frame)$to_bytes()
  }, list(lapply(utf8, charToRaw)), env = c(callr::rcmd_safe_env(), LC_ALL = "C"))
  expect_identical(stored, bytes_of(stats::setNames(data.frame(utf8), utf8[[1]]), 1:4))
})

test_that("text in an undeclared encoding is refused, at prediction too", {
  withr::local_locale(LC_CTYPE = "C")
  broken <- data.frame(town = rawToChar(as.raw(c(0x4b, 0xf6))))
  expect_error(fit_tree(broken, 1), 'column "town" has text that is not valid UTF-8')
  expect_error(fit_tree(data.frame(town = utf8), 1:4)$predict(broken), "not valid UTF-8")
})

test_that("a decimal comma changes no file, rule or name", {
  results <- function() {
    forest <- RandomForest$new(3, mode = "regression", keep_targets = TRUE)$fit(mpg ~ ., mtcars)
    list(forest$to_bytes(), forest$rules(), forest$predict_quantiles(mtcars, 0.025))
  }
  expect_identical(withr::with_options(list(OutDec = ",", scipen = -9), results()), results())
})
