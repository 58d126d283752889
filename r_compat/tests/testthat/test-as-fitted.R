test_that("a factor of times is matched on the clock of the times' own zone", {
  for (step in c(3600, 86400)) {
    times <- as.POSIXct("2024-03-06", "America/New_York") + step * 0:11
    table <- data.frame(at = factor(times))
    tree <- fit_tree(table, 1:12, max_depth = NULL)
    for (model in list(tree, load_model(tree$to_bytes()))) {
      expect_equal(model$predict(data.frame(at = times)), 1:12)
      expect_equal(model$predict(list(at = as.POSIXlt(times))), 1:12)
    }
    encoder <- OneHotEncoder$new()$fit(table)
    expect_equal(unname(encoder$transform(data.frame(at = times))), diag(12))
    expect_equal(LabelEncoder$new()$fit(table$at)$transform(times), 0:11)
    booster <- GradientBoosting$new(3, min_samples_leaf = 1)
    history <- booster$fit(table, 1:12, validation = list(data.frame(at = times), 1:12))$history()
    expect_equal(history$validation, history$training)
  }
})

test_that("labels with a zone, and a column of times, are matched by the instant", {
  times <- as.POSIXct("2024-03-06 01:00", "America/New_York") + 3600 * 0:11
  tokyo <- data.frame(at = .POSIXct(times, "Asia/Tokyo"))
  for (at in list(times, factor(format(times, "%F %T-05:00")))) {
    expect_equal(fit_tree(data.frame(at), 1:12, max_depth = NULL)$predict(tokyo), 1:12)
  }
})

test_that("a haven column is matched from its plain codes", {
  skip_if_not_installed("haven")
  codes <- c(3, 1, 2, 9)
  labels <- c(west = 1, north = 2, south = 3, refused = 9)
  table <- data.frame(x = haven::labelled_spss(codes, labels, na_values = 9))
  tree <- fit_tree(table, 1:4)
  forms <- list(codes, as.integer(codes), as.character(codes), c("south", "west", "north", NA))
  encoder <- OneHotEncoder$new()$fit(table)
  for (x in forms) {
    expect_equal(tree$predict(data.frame(x)), 1:4)
    expect_identical(encoder$transform(data.frame(x)), encoder$transform(table))
  }
  for (model in list(tree$prune(0), unserialize(serialize(tree, NULL)))) {
    expect_equal(model$predict(cbind(x = codes)), 1:4)
  }
  coder <- LabelEncoder$new()$fit(table$x)
  expect_identical(as.character(coder$inverse_transform(coder$transform(codes))), forms[[4]])
  ages <- data.frame(x = haven::labelled_spss(c(20, 30, 99), c(young = 20), na_values = 99))
  scaled <- MinMaxScaler$new()$fit(ages)$transform(data.frame(x = c(20, 25, 99)))
  expect_equal(c(scaled), c(0, 0.5, NA))
  booster <- GradientBoosting$new(3, min_samples_leaf = 1)
  history <- booster$fit(table, 1:4, validation = list(data.frame(x = codes), 1:4))$history()
  expect_equal(history$validation, history$training)

  sexes <- data.frame(x = haven::labelled(c("m", "f"), c(man = "m", woman = "f")))
  expect_equal(fit_tree(sexes, 1:2)$predict(data.frame(x = c("m", "f", "woman"))), c(1, 2, 2))

  skip_if_not_installed("partykit")
  party <- partykit::as.party(tree, table)
  for (new in list(table, data.frame(x = codes))) expect_equal(unname(predict(party, new)), 1:4)
})
