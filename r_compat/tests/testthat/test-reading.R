test_that("splits has a typed row for each node", {
  X <- data.frame(size = c(1, 1, 1, 1, 3, 3, 3), colour = c("a", "c", "b", "b", "a", "a", "a"))
  y <- factor(c("p", "p", "q", "q", "r", "r", "r"))
  expected <- list2DF(list(
    node = 0:4, depth = c(0L, 1L, 2L, 2L, 1L), feature = c("size", "colour", NA, NA, NA),
    threshold = c(2, NA, NA, NA, NA), categories = list(NULL, c("a", "c"), NULL, NULL, NULL),
    missing = c("left", "left", NA, NA, NA), left = c(1L, 2L, NA, NA, NA),
    right = c(4L, 3L, NA, NA, NA), n = c(7L, 4L, 2L, 2L, 3L), value = y[c(5, 1, 1, 3, 5)],
    unseen = c(NA, "left", NA, NA, NA), right_categories = list(NULL, "b", NULL, NULL, NULL),
    count_p = c(2, 2, 2, 0, 0), count_q = c(2, 2, 0, 2, 0), count_r = c(3, 0, 0, 0, 3)
  ))
  tree <- fit_tree(X, y)
  expect_identical(tree$splits(), expected)
  expect_identical(tree$apply(X), c(2L, 2L, 3L, 3L, 4L, 4L, 4L))
})

tree <- fit_tree(Species ~ ., iris, max_depth = 2)

test_that("rules, print and summary describe the tree", {
  expect_match(tree$rules(), "Petal.Width <= 1.75: versicolor", fixed = TRUE)
  expect_no_match(tree$rules(max_depth = 1), "Petal.Width")
  expect_error(tree$rules(tree = 1), "tree must be")
  expect_output(print(tree), "DecisionTree for classification: 3 classes, 4 columns, 3 leaves")
  expect_output(print(summary(tree)), "Importance.*Petal.Length.*Rules.*setosa")
  expect_null(summary(RandomForest$new(2)$fit(Species ~ ., iris))$rules)
})

test_that("importance is each column's share of the Gini that was removed", {
  gini <- function(counts) sum(counts) - sum(counts^2) / sum(counts)
  gains <- c(gini(c(50, 50, 50)) - gini(c(50, 50)), 50 - gini(c(49, 5)) - gini(c(1, 45)))
  expect_equal(tree$importance(), stats::setNames(c(0, 0, gains / sum(gains)), names(iris)[1:4]))
})

test_that("predict gives each type, and refuses what it would otherwise ignore", {
  expect_identical(predict(tree, iris), tree$predict(iris))
  expect_identical(predict(tree, newdata = iris, type = "class"), tree$predict(iris))
  expect_identical(predict(tree, iris, type = "prob"), tree$predict_proba(iris))
  expect_identical(predict(tree, iris, type = "leaf"), tree$apply(iris))
  expect_error(predict(tree, iris, type = "votes"), "type must be one of")
  expect_error(predict(tree), "needs newdata")
  expect_error(predict(tree, data = iris), "use newdata")
  expect_error(predict(tree, iris, probability = TRUE), "use predict")
  expect_error(predict(fit_tree(1:8, step), 1, type = "class"), "needs a classifier")
})

test_that("a booster's splits add up to its scores", {
  booster <- GradientBoosting$new(3)$fit(Species ~ ., iris)
  table <- booster$splits()
  leaves <- table[match(paste(0:8, booster$apply(iris[71, ])), paste(table$tree, table$node)), ]
  scores <- tapply(leaves$value, leaves$output, sum) + tapply(leaves$start, leaves$output, mean)
  expect_equal(c(scores), booster$predict_raw(iris[71, ])[1, ])
})

test_that("partial dependence is the mean prediction, on a grid of the column's own type", {
  rows <- mixed_table()
  forest <- vf_forest(y ~ ., rows, ntrees = 9)
  table <- forest$partial_dependence(rows, c("day", "colour"), points = 3)
  expect_identical(range(table$day), range(rows$day))
  mean_at <- function(i) {
    mean(predict(forest, transform(rows, day = table$day[i], colour = table$colour[i])))
  }
  expect_equal(table$prediction, vapply(1:9, mean_at, 0))
  expect_identical(forest$partial_dependence(columns = c(6, 3), points = 3), table)
})

test_that("permutation importance finds y and the offset through the formula", {
  booster <- vf_boost(
    log(mpg) ~ sqrt(hp) + wt + offset(am), mtcars,
    loss = "squared_error", ntrees = 9, min_samples_leaf = 2
  )
  rows <- list("sqrt(hp)" = sqrt(mtcars$hp), wt = mtcars$wt)
  expected <- load_model(booster$to_bytes())$importance(
    "permutation", rows, log(mtcars$mpg), offset = mtcars$am
  )
  expect_true(all(expected > 0))
  expect_identical(booster$importance("permutation", mtcars), expected)
})

test_that("the weights of permutation importance lose the rows that lack a response", {
  tree <- vf_tree(Ozone ~ Wind + Temp, airquality, ccp_alpha = 0)
  weighted <- function(X, weights) tree$importance("permutation", X, sample_weight = weights)
  known <- airquality[!is.na(airquality$Ozone), ]
  expect_identical(weighted(airquality, airquality$Day), weighted(known, known$Day))
  expect_error(weighted(airquality, 1:500), "153 rows, but sample_weight has 500")
})

test_that("partial dependence refuses a column that no term reads", {
  tree <- vf_tree(mpg ~ log(wt), mtcars)
  expect_error(tree$partial_dependence(mtcars, c("wt", "hp")), 'no column "hp"')
})

test_that("every term follows a variable in partial dependence", {
  days <- transform(airquality, hot = Ozone > 50, Month = month.abb[Month])
  forest <- vf_forest(hot ~ Temp + I(Temp^2) + log(Wind) + toupper(Month), days, ntrees = 20)
  table <- forest$partial_dependence(columns = c("Temp", "Month"), points = 3)
  known <- days[!is.na(days$hot), ]
  mean_at <- function(i) {
    rows <- transform(known, Temp = table$Temp[i], Month = table$Month[i])
    mean(predict(forest, rows, "prob")[, 2])
  }
  expect_equal(table$probability_true, vapply(1:9, mean_at, 0))
  expect_identical(range(forest$partial_dependence(days, "Wind")$Wind), range(days$Wind))
  expect_identical(forest$importance("permutation", days), forest$importance("permutation", known))
})

test_that("a weekly cycle in a term does not pass for swings over the years", {
  rows <- data.frame(day = seq(as.Date("2015-01-01"), as.Date("2018-12-31"), "day"))
  is_late <- function(day) day >= as.Date("2017-01-01")
  rows$y <- 10 * (format(rows$day, "%u") < "6") + is_late(rows$day)
  tree <- vf_tree(y ~ day + factor(format(day, "%u")), rows, ccp_alpha = 0)
  curve <- tree$partial_dependence(rows, "day")
  expect_identical(nrow(curve), 50L)
  expect_equal(curve$prediction, 10 + is_late(curve$day))
})
