skip_if_not_installed("mlr3", "1.0.0")
local_search_path()
loadNamespace("mlr3")
lgr::get_logger("mlr3")$set_threshold("warn")

# A column of every type that mlr3 has, in the sorted order of a task's features.
table <- mixed_table(150)
table$grade <- cut(table$size, 3, ordered_result = TRUE)
table$moment <- as.POSIXct("2020-01-01", "UTC") + 3600 * seq_len(150)
table <- table[sort(names(table))]
two_classes <- transform(table, y = factor(ifelse(y > 3, "yes", "no")))
tables <- list(regr = table, classif = two_classes)
models <- c("vf_tree", "vf_forest", "vf_boost", "vf_additive")

as_task <- function(data, ...) {
  if (is.factor(data$y)) mlr3::as_task_classif(data, "y", ...) else mlr3::as_task_regr(data, "y")
}

test_that("each learner is the default model, with the task's weights and groups", {
  weights <- rep(1:3, 50)
  groups <- rep(1:30, 5)
  # The rows are out of order and some are repeated, as in a bootstrap sample.
  rows <- c(150:20, 30:40)
  for (task_type in names(tables)) {
    data <- tables[[task_type]]
    task <- as_task(cbind(data, weights, groups), positive = "yes")
    task$set_col_roles("weights", "weights_learner")$set_col_roles("groups", "group")
    for (model in models) {
      learner <- mlr3::lrn(paste0(task_type, ".", model), seed = 7)
      if (task_type == "classif") learner$predict_type <- "prob"
      predicted <- learner$train(task, rows)$predict(task)
      direct <- get(model)(y ~ ., data[rows, ], weights[rows], groups = groups[rows], seed = 7)
      expect_identical(as.vector(predicted$response), as.vector(predict(direct, data)))
      expect_identical(learner$importance(), sort(direct$importance(), decreasing = TRUE))
      if (task_type == "classif") {
        expect_identical(predicted$prob, predict(direct, data, "prob")[, c("yes", "no")])
      }
    }
  }
})

test_that("constraints follow the positive class, and costs the task's order", {
  for (positive in c("yes", "no")) {
    task <- as_task(two_classes[c("size", "y")], positive = positive)
    learner <- mlr3::lrn("classif.vf_tree", predict_type = "prob", ccp_alpha = 0)
    # Larger sizes favour "yes".
    learner$param_set$set_values(monotonic_cst = if (positive == "yes") 1 else -1)
    shares <- learner$train(task)$predict(task)$prob[order(table$size), "yes"]
    expect_false(is.unsorted(shares))
    expect_gt(diff(range(shares)), 0.3)

    for (bias in list(list(cost = rbind(c(0, 1000), c(1, 0))), list(class_weight = c(1000, 1)))) {
      learner <- mlr3::lrn("classif.vf_tree", predict_type = "prob", max_depth = 0)
      learner$param_set$set_values(.values = bias)
      expect_true(all(learner$train(task)$predict(task)$response == positive))
    }
  }
})

test_that("resample follows set.seed, and scores a forest out of bag", {
  run <- function(seed, key, ...) {
    folds <- mlr3::rsmp("cv", folds = 3)
    withr::with_seed(seed, mlr3::resample(mlr3::tsk("penguins"), mlr3::lrn(key, ...), folds, TRUE))
  }
  expect_lt(run(1, "classif.vf_boost")$aggregate(), 0.05)
  forests <- lapply(c(1, 1, 2), run, "classif.vf_forest", ntrees = 20, predict_type = "prob")
  shares <- lapply(forests, function(result) result$prediction()$prob)
  expect_identical(shares[[1]], shares[[2]])
  expect_false(identical(shares[[1]], shares[[3]]))
  scores <- vapply(forests[[1]]$learners, function(learner) learner$model$oob_result, 0)
  expect_equal(unname(forests[[1]]$aggregate(mlr3::msr("oob_error"))), 1 - mean(scores))

  learner <- mlr3::lrn("regr.vf_forest", ntrees = 50, seed = 1)
  expect_error(learner$oob_error(), "No model stored")
  direct <- vf_forest(y ~ ., table, ntrees = 50, seed = 1)
  expect_equal(learner$train(as_task(table))$oob_error(), mean(residuals(direct)^2))
  unstored <- mlr3::resample(as_task(table), learner, mlr3::rsmp("insample"))
  expect_equal(unname(unstored$aggregate(mlr3::msr("oob_error"))), learner$oob_error())
  learner$param_set$set_values(bootstrap = FALSE)
  expect_error(learner$train(as_task(table))$oob_error(), "needs oob_score = TRUE")
})

test_that("the parameters have the core's ranges and the front end's defaults", {
  parameters <- mlr3::lrn("regr.vf_boost")$param_set
  expect_setequal(
    setdiff(names(formals(GradientBoosting$new()$initialize)), parameters$ids()),
    c("mode", "warm_start", "class_weight", "cost", "...")
  )
  allowed <- list(ntrees = "auto", max_depth = Inf, max_bins = NULL, loss = "huber", metric = mean)
  expect_true(parameters$check(allowed))
  unsuited <- list(list(loss = "log_loss"), list(loss = "lambdarank"), list(metric = "auc"))
  for (bad in c(list(list(max_bins = 256), list(ntrees = 1.5)), unsuited)) {
    expect_match(parameters$check(bad), names(bad))
  }
  forest <- mlr3::set_threads(mlr3::lrn("classif.vf_forest"), 2)
  expect_equal(forest$param_set$default[c("ntrees", "max_depth")], list(
    ntrees = 500, max_depth = NULL
  ))
  expect_equal(forest$param_set$values, list(n_jobs = 2))
})

test_that("every candidate of a search space from to_tune can be trained", {
  for (task_type in names(tables)) {
    task <- as_task(transform(tables[[task_type]], y = if (is.factor(y)) y else exp(y / 3)))
    learner <- mlr3::lrn(
      paste0(task_type, ".vf_forest"),
      criterion = paradox::to_tune(), max_depth = paradox::to_tune(1, 2), mtry = 99, ntrees = 2
    )
    grid <- paradox::generate_design_grid(learner$param_set$search_space(), 2)$transpose()
    expect_length(grid, if (task_type == "regr") 8 else 4)
    for (values in grid) {
      learner$param_set$set_values(.values = values)
      expect_equal(mget(names(values), as.environment(learner$train(task)$model)), values)
    }
  }
})

test_that("a learner predicts and trains in a process that has loaded neither package", {
  task <- as_task(two_classes)
  learner <- mlr3::lrn("classif.vf_forest", ntrees = 10, seed = 1, predict_type = "prob")
  expected <- learner$train(task)$predict(task)$prob
  found <- callr::r(args = list(learner, task), function(learner, task) {
    list(learner$predict(task)$prob, learner$train(task)$predict(task)$prob)
  })
  expect_identical(found, list(expected, expected))
})

test_that("the learners are registered whichever package loads first", {
  for (packages in list(c("mlr3", "vectorforge"), c("vectorforge", "mlr3"))) {
    keys <- callr::r(args = list(packages), function(packages) {
      lapply(packages, loadNamespace)
      mlr3::mlr_learners$keys("vf_")
    })
    expect_setequal(keys, c(outer(c("classif", "regr"), models, paste, sep = ".")))
  }
})
