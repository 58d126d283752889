# The words on the page that `draw` gives, and the device's settings are restored.
page_of <- function(draw) {
  path <- withr::local_tempfile(fileext = ".pdf")
  withr::with_pdf(path, compress = FALSE, useKerning = FALSE, {
    before <- graphics::par("mar", "las")
    force(draw)
    testthat::expect_identical(graphics::par("mar", "las"), before)
  })
  lines <- grep(" Tj$", readLines(path, warn = FALSE), value = TRUE, useBytes = TRUE)
  gsub("\\", "", sub("^[^(]*\\((.*)\\) Tj$", "\\1", lines), fixed = TRUE)
}

expect_words <- function(draw, ...) {
  testthat::expect_identical(setdiff(c(...), page_of(draw)), character())
}

test_that("at 32 leaves the drawing is on the page, and nothing overlaps", {
  rows <- mixed_table(2000)
  rows$town <- iconv(rows$town, "UTF-8", "ASCII", "?")
  core <- fit_tree(y ~ ., rows)$state$core
  overlaps <- function(left, top, right, bottom) {
    meet <- function(from, to) outer(from, to, "<") & outer(to, from, ">")
    sum(meet(left, right) & meet(top, bottom)) - length(left)
  }
  for (inches in list(c(7, 7), c(11, 4), c(4, 11))) {
    withr::with_pdf(NULL, {
      scene <- fit_scene(function(...) inspect(core, "diagram", ...), inches)
      widths <- text_widths(scene, scene$points)
    })
    expect_true(all(scene$size * scene$points / 72 <= inches))
    expect_identical(sum(scene$rect.is_box), 63)
    boxes <- lapply(
      scene[paste0("rect.", c("left", "top", "width", "height"))], `[`, scene$rect.is_box == 1
    )
    expect_identical(
      overlaps(boxes[[1]], boxes[[2]], boxes[[1]] + boxes[[3]], boxes[[2]] + boxes[[4]]), 0L
    )
    left <- scene$text.x - scene$text.align * widths
    expect_identical(overlaps(left, scene$text.y - 0.8, left + widths, scene$text.y + 0.25), 0L)
  }
})

test_that("a tree's page has its conditions, shares and legend", {
  tree <- fit_tree(Species ~ ., iris, max_depth = 2)
  expect_words(plot(tree, main = "Irises"), "Irises", "all rows", "91%", "54", "virginica")
  expect_words(plot(tree, digits = 4), "90.74%")
  expect_words(RandomForest$new(2)$fit(Species ~ ., iris)$plot(tree = 1), "weight")
  expect_words(fit_tree(1, 7)$plot(), "all rows", "mean", "7")
})

test_that("a tree too large to draw is refused", {
  withr::local_pdf(NULL, width = 4, height = 4)
  tree <- fit_tree(1:1024, 1:1024, max_depth = NULL)
  expect_error(tree$plot(max_depth = NULL), "2047 boxes are too many")
  expect_error(tree$plot(max_depth = 8), "does not fit on this device")
})

test_that("each chart has its labels", {
  withr::local_seed(1)
  tree <- vf_tree(Species ~ ., iris)
  leaves <- sum(is.na(tree$splits()$feature))
  expect_words(plot(tree, type = "cv"), paste("chosen:", leaves, "leaves"))
  expect_words(tree$plot_dependence(columns = 3), "Petal.Length", levels(iris$Species))
  expect_error(tree$plot_dependence(columns = 3:4), "output must say")
  expect_words(tree$plot_dependence(iris, 3:4, output = "setosa"), "mean probability of setosa")

  forest <- vf_forest(len ~ ., ToothGrowth, ntrees = 9)
  expect_words(plot(forest), "dose", "supp", "share of the loss removed")
  expect_words(forest$plot_importance("permutation", ToothGrowth), "rise in loss when shuffled")
  expect_words(plot(forest, type = "dependence", columns = "supp"), "OJ", "VC")
  expect_words(plot(forest, type = "dependence", columns = 1:2), "OJ", "VC", "supp", "dose")
  expect_words(plot(vf_boost(len ~ ., ToothGrowth), type = "history"), "validation")

  lives <- vf_tree(survival::Surv(time, status) ~ ., survival::veteran)
  expect_words(lives$plot_survival(survival::veteran[c(77, 99), ]), "77", "99", "time")
  expect_words(plot(lives, type = "survival"), "probability of survival")
  expect_error(plot(lives, type = "roc"), "type must be one of")
})

test_that("heat maps take dates, durations and many long labels", {
  rows <- data.frame(
    day = as.Date("2020-01-01") + 1:40, wait = as.difftime(1:40, units = "mins"),
    town = paste(strrep("long ", 20), 1:10), y = 1:40
  )
  tree <- vf_tree(y ~ ., rows)
  expect_words(tree$plot_dependence(columns = 1:2), "day", "wait (minutes)")
  expect_words(tree$plot_dependence(columns = c(3, 1)), "day", "town")
})

test_that("at column width the root comes first, and a set size is kept or refused", {
  withr::local_pdf(NULL, width = 3.3, height = 4)
  tree <- fit_tree(Species ~ ., iris, max_depth = 3)
  diagram <- function(...) inspect(tree$state$core, "diagram", ...)
  scene <- fit_scene(diagram, c(3.2, 3.9))
  expect_gte(scene$points, 7)
  boxes <- scene$rect.is_box == 1
  expect_identical(which.min(scene$rect.top[boxes]), which(scene$rect.is_root[boxes] == 1))
  fixed <- function(...) diagram(font_size = 6, ...)
  expect_identical(fit_scene(fixed, c(3.2, 3.9), 6)$points, 6)
  expect_no_error(plot(tree, font_size = 7))
  expect_error(plot(tree, font_size = 20), "does not fit at a font_size of 20")
  before <- graphics::par("cex")
  plot(tree, type = "importance", font_size = 6)
  expect_identical(graphics::par("cex"), before)
})

test_that("layouts, labels and colours reach the page", {
  tree <- fit_tree(Species ~ ., iris, max_depth = 2)
  labels <- c(Petal.Length = "alpha^2", setosa = "I. setosa", "all rows" = "Irises")
  for (layout in c("sideways", "top_down", "indented")) {
    expect_words(plot(tree, layout = layout, labels = labels), "alpha^2 <= 2.45", "Irises")
  }
  expect_words(tree$plot_dependence(iris, 3, labels = labels), "alpha^2", "I. setosa")
  expect_words(tree$plot_importance(labels = labels), "alpha^2")
  flags <- fit_tree(1:2, c(FALSE, TRUE))
  expect_words(plot(flags, labels = c("TRUE" = "died"), colors = c("TRUE" = "red")), "died")
  style <- plot_style(tree, c(virginica = "red"), NULL, NULL)
  expect_identical(style_colours(style, c("setosa", "virginica")), c("#0072b2", "#ff0000"))
  expect_error(plot(tree, colors = "reddish"), "not a colour")
  expect_error(plot(tree, colors = c("red", "blue")), "this plot needs 3")
  expect_error(plot(tree, labels = c(petal = "Petal")), 'labels names "petal"')
  expect_error(plot(tree, layout = "up"), "layout must be one of")
  expect_words(plot(vf_boost(len ~ ., ToothGrowth, ntrees = 5), tree = 1), "Tree 2 of 5")
})

test_that("a survival tree has its events, and many curves have a legend", {
  lives <- survival::veteran
  tree <- vf_tree(survival::Surv(time, status) ~ karno, lives, max_depth = 1, ccp_alpha = 0)
  limit <- tree$splits()$threshold[[1]]
  expect_words(plot(tree, layout = "sideways", time_unit = "days"), "events", "time at risk (days)")
  expect_words(plot(tree, type = "survival"), paste("karno", c("<=", ">"), limit))
  expect_words(tree$plot_survival(labels = lives$celltype), levels(lives$celltype))
  expect_words(tree$plot_survival(lives[1:2, ], labels = c("2" = "Ann")), "1", "Ann")
})

test_that("an additive model draws its terms", {
  model <- vf_additive(Ozone ~ Temp + Wind + Solar.R, airquality, pairs = 1)
  expect_words(plot(model, main = "Air"), "Air", "Temp", "contribution", "rows", "missing")
  expect_false("Solar.R" %in% page_of(plot(model, type = "terms", top = 1)))
  expect_words(model$plot_terms("Temp", labels = c(Temp = "Heat"), font_size = 8), "Heat")
  expect_words(plot(model, utils::tail(model$terms()$term, 1), colors = "red"), "contribution")
  withr::local_pdf(NULL)
  before <- graphics::par("mfrow", "cex", "oma")
  plot(model)
  expect_identical(graphics::par("mfrow", "cex", "oma"), before)
  expect_error(plot(model, "Day"), "terms must be some of")
  expect_error(plot(model, top = 0), "top must be")
  expect_error(plot(model, output = "a"), "this model has one")
  expect_error(plot(model, font_size = 60), "do not fit")
  expect_error(plot(vf_tree(Species ~ ., iris), type = "terms"), "only AdditiveBoosting")
})

test_that("terms name their unit, categories and dates", {
  flowers <- vf_additive(Species ~ Petal.Width, iris)
  expect_words(plot(flowers, output = "virginica"), "score of virginica")
  cases <- vf_additive(factor(case) ~ spontaneous, infert)
  expect_words(plot(cases), "log-odds of 1")
  expect_words(plot(cases$scorecard()), "points")
  petals <- vf_additive(Petal.Width ~ Species, iris, loss = "gamma")
  expect_words(plot(petals, labels = c(setosa = "Set")), "Set", "50", "log of the mean")
  days <- data.frame(day = as.Date("2020-01-01") + 0:299 * 6, y = 0:299)
  expect_words(plot(vf_additive(y ~ day, days)), "2022")
})
