test_that("a subclass of each kind of model works outside the package", {
  where <- new.env(parent = globalenv())
  X <- mtcars[c("wt", "hp")]
  cases <- list(
    DecisionTree = list(max_depth = 2), GradientBoosting = list(ntrees = 3), KNN = list(k = 3),
    vectorforge_RandomForest = list(ntrees = 3), LogisticRegression = list(),
    Pipeline = list(list(StandardScaler$new(), KNN$new(3)))
  )
  y <- factor(mtcars$am)
  for (parent in names(cases)) {
    name <- paste0("My", parent)
    generator <- setRefClass(name, contains = parent, where = where)
    mine <- do.call(generator$new, cases[[parent]])$fit(X, y)
    plain <- do.call(getRefClass(parent)$new, cases[[parent]])$fit(X, y)
    expect_identical(mine$to_bytes(), plain$to_bytes())
    expect_identical(predict(mine$copy(), X), plain$predict(X))
    expect_identical(unserialize(serialize(mine, NULL))$predict(X), plain$predict(X))
    removeClass(name, where)
  }
})

test_that("a subclass's methods may call the inherited ones", {
  where <- new.env(parent = globalenv())
  methods <- list(predict = function(X) 2 * callSuper(X))
  generator <- setRefClass("S", contains = "DecisionTree", methods = methods, where = where)
  withr::defer(removeClass("S", where))
  tree <- generator$new()$fit(mpg ~ wt + cyl, mtcars, groups = cyl)
  expect_identical(tree$feature_names, "wt")
  expect_identical(tree$predict(mtcars), 2 * fit_tree(mtcars["wt"], mtcars$mpg)$predict(mtcars))
})
