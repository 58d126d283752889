test_that("at depth 5 every box holds its text, is on the page and overlaps no other", {
  tree <- fit_tree(y ~ ., mixed_table(2000))
  boxes <- inspect(tree$state$core, "diagram", max_depth = 5)
  expect_length(boxes$depth, 63)
  for (inches in list(c(7, 7), c(11, 4), c(4, 11))) {
    withr::with_pdf(NULL, width = inches[[1]], height = inches[[2]], {
      boxes$condition <- iconv(boxes$condition, "UTF-8", "ASCII", "?")
      layout <- fit_layout(boxes, inches)
      text <- graphics::strwidth(boxes$condition, "inches", cex_for(layout$points), font = 2)
    })
    right <- layout$left + layout$width
    expect_true(all(text * 72 / layout$points < layout$width))
    expect_true(all(c(max(right), max(layout$middle) + plot_ems$box / 2) <= layout$room + 1e-9))
    across <- outer(layout$left, right, "<") & outer(right, layout$left, ">")
    down <- abs(outer(layout$middle, layout$middle, "-")) < plot_ems$box
    expect_identical(sum(across & down), 63L)
  }
})

test_that("the page has the tree's words, and the device's margins are restored", {
  path <- withr::local_tempfile(fileext = ".pdf")
  forest <- RandomForest$new(2)$fit(Species ~ ., iris)
  withr::with_pdf(path, compress = FALSE, useKerning = FALSE, {
    before <- graphics::par("mar")
    plot(fit_tree(Species ~ ., iris), max_depth = 1, main = "Irises")
    forest$plot(tree = 1)
    fit_tree(1, 1)$plot()
    expect_identical(graphics::par("mar"), before)
  })
  page <- readLines(path, warn = FALSE)
  for (words in c("Irises", "Petal.Length <= 2.45", "all rows")) {
    expect_true(any(grepl(words, page, fixed = TRUE, useBytes = TRUE)))
  }
})

test_that("a tree too large to draw is refused", {
  withr::local_pdf(NULL)
  tree <- fit_tree(1:1024, 1:1024, max_depth = NULL)
  expect_error(tree$plot(max_depth = NULL), "2047 boxes are too many")
  expect_error(tree$plot(max_depth = 8), "does not fit on this device")
})
