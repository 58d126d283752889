test_that("prune gives the tree of a fit at that alpha, and leaves the original", {
  tree <- fit_tree(Species ~ ., iris, max_depth = NULL)
  before <- tree$to_bytes()
  path <- tree$pruning_path()
  expect_named(path, c("ccp_alphas", "impurities", "leaves"))
  for (row in seq_len(nrow(path))) {
    alpha <- path$ccp_alphas[[row]]
    pruned <- tree$prune(alpha)
    expect_identical(sum(is.na(pruned$splits()$feature)), path$leaves[[row]])
    expect_identical(pruned$ccp_alpha, alpha)
    refitted <- fit_tree(Species ~ ., iris, max_depth = NULL, ccp_alpha = alpha)
    expect_identical(pruned$to_bytes(), refitted$to_bytes())
    expect_identical(pruned$predict(iris), refitted$predict(iris))
  }
  expect_identical(tree$to_bytes(), before)
  expect_error(tree$prune(-1), "alpha must be")
})

test_that("cross-validation picks the smallest tree within one standard error", {
  tree <- fit_tree(mag ~ ., quakes, ccp_alpha = "cv")
  table <- tree$cv_table
  best <- which.min(table$error)
  near <- table$error <= table$error[[best]] + table$standard_error[[best]]
  expect_identical(table$leaves[table$chosen], min(table$leaves[near]))
  expect_identical(sum(is.na(tree$splits()$feature)), table$leaves[table$chosen])
  expect_null(fit_tree(mag ~ ., quakes)$cv_table)
})
