test_that("save and the exports name the terms that only R can compute", {
  model <- vf_tree(mpg ~ log(wt) + I(hp / disp) + cyl + factor(cyl) + log(log(qsec)), mtcars)
  lost <- '"I(hp/disp)", "factor(cyl)", "log(log(qsec))", so'
  expect_warning(model$save(tempfile()), paste("formula's", lost), fixed = TRUE)
  expect_warning(model$to_sql("cars", "sqlite"), lost, fixed = TRUE)
  expect_warning(model$to_c("cars"), lost, fixed = TRUE)
  expect_no_warning(vf_tree(mpg ~ log(wt) + factor(cyl), mtcars)$save(tempfile()))
  counts <- vf_tree(carb ~ hp + offset(log(wt)), mtcars)
  expect_warning(counts$save(tempfile()), "log(wt) as their offset", fixed = TRUE)
})

test_that("a function of the user's is not taken for R's own", {
  log <- function(x) -x
  expect_warning(vf_tree(mpg ~ log(wt), mtcars)$save(tempfile()), '"log(wt)"', fixed = TRUE)
})

test_that("a saved object has no label of a column that no split uses", {
  data <- data.frame(x = 1:200, email = paste0("person", 1:200, "@example.com"))
  data$y <- as.double(data$x > 100) + 0.5
  as_factor <- transform(data, email = factor(email))
  models <- list(
    vf_tree(y ~ ., data), vf_forest(y ~ ., as_factor, ntrees = 5),
    vf_boost(y ~ x + factor(email), data, ntrees = 5),
    DecisionTree$new()$fit(as_factor[1:2], data$y)
  )
  for (model in models) {
    expect_length(grepRaw("example.com", serialize(model, NULL), fixed = TRUE), 0)
    expect_identical(model$schema()$omitted, c(0L, 200L))
  }
})

test_that("a model from a file explains the values of its terms", {
  model <- vf_tree(mpg ~ log(wt) + factor(cyl), mtcars)
  expect_identical(load_model(model$to_bytes())$explain(mtcars), model$explain(mtcars))
})

test_that("a party follows the labels that a model left out", {
  skip_if_not_installed("partykit")
  data <- data.frame(shop = rep(sprintf("shop%02d", 1:60), 10))
  data$y <- as.double(data$shop < "shop10") + 0.5
  tree <- vf_tree(y ~ shop, data)
  expect_identical(tree$schema()$omitted, 51L)
  party <- partykit::as.party(tree, data)
  expect_equal(unname(predict(party, data)), data$y)
})
