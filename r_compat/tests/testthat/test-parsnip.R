skip_if_not_installed("parsnip")

test_that("each specification is the model that its arguments name", {
  table <- mixed_table()
  weights <- rep(1:3, 100)
  for (mode in c("regression", "classification")) {
    if (mode == "classification") table$y <- cut(table$y, 3, c("low", "mid", "high"))
    pairs <- list(
      list(
        parsnip::set_engine(parsnip::decision_tree(mode, tree_depth = 7, min_n = 9),
          "vectorforge",
          ccp_alpha = "cv"
        ),
        DecisionTree$new(7, min_samples_split = 9, min_samples_leaf = 3, ccp_alpha = "cv")
      ),
      list(
        parsnip::set_engine(parsnip::rand_forest(mode, mtry = 2, trees = 5, min_n = 1),
          "vectorforge",
          max_depth = 8
        ),
        RandomForest$new(5, 8, 2, mode)
      ),
      list(
        parsnip::boost_tree(mode, "vectorforge",
          mtry = 3, trees = 9, min_n = 4, tree_depth = 2, learn_rate = 0.3, sample_size = 0.5,
          stop_iter = 2
        ),
        GradientBoosting$new(9, 2, 0.3,
          mtry = 3, min_samples_leaf = 4, max_samples = 0.5, early_stopping_rounds = 2
        )
      )
    )
    for (pair in pairs) {
      pair[[2]]$seed <- NULL
      model <- withr::with_seed(1, pair[[2]]$fit(y ~ ., table, weights))
      case_weights <- parsnip::importance_weights(weights)
      fits <- list(
        withr::with_seed(1, parsnip::fit(pair[[1]], y ~ ., table, case_weights = case_weights)),
        withr::with_seed(1, parsnip::fit_xy(pair[[1]], table[1:6], table$y, case_weights))
      )
      new <- transform(table, town = replace(town, 1:9, "never seen"))
      for (fit in fits) {
        expect_identical(fit$fit$to_bytes(), model$to_bytes())
        expect_identical(predict(fit, new)[[1]], model$predict(new))
        if (mode == "regression") next
        probabilities <- predict(fit, new[1, ], type = "prob")
        expect_named(probabilities, c(".pred_low", ".pred_mid", ".pred_high"))
        expect_equal(unlist(probabilities), model$predict_proba(new)[1, ], ignore_attr = TRUE)
      }
    }
  }
})

test_that("cost_complexity prunes as rpart's cp does, in any unit of y", {
  for (scale in c(1, 1000)) {
    cars <- transform(mtcars[c("mpg", "wt", "hp")], mpg = mpg * scale)
    spec <- parsnip::decision_tree("regression", "vectorforge", cost_complexity = 0.02, min_n = 2)
    grown <- rpart::rpart(mpg ~ ., cars, cp = -1, minsplit = 2, xval = 0)
    expect_equal(
      predict(parsnip::fit(spec, mpg ~ ., cars), cars)$.pred,
      unname(predict(rpart::prune(grown, 0.02)))
    )
  }
})

test_that("cost_complexity gives the rpart engine's classification trees", {
  pima <- mlbench_table("PimaIndiansDiabetes")
  for (case in list(list(diabetes ~ ., pima), list(Species ~ ., iris))) {
    for (cp in c(0.01, 0.03, 0.12, 0.3)) {
      shares <- lapply(c("vectorforge", "rpart"), function(engine) {
        spec <- parsnip::decision_tree("classification", engine, cost_complexity = !!cp)
        predict(parsnip::fit(spec, case[[1]], case[[2]]), case[[2]], type = "prob")
      })
      expect_equal(shares[[1]], shares[[2]], ignore_attr = TRUE)
    }
  }
})

test_that("set.seed decides the model, unless the engine is given a seed", {
  specs <- list(
    parsnip::rand_forest("regression", "vectorforge", trees = 5),
    parsnip::boost_tree("regression", "vectorforge", trees = 5, sample_size = 0.5)
  )
  predicted <- function(seed, spec) {
    withr::with_seed(seed, predict(parsnip::fit(spec, mpg ~ ., mtcars), mtcars)$.pred)
  }
  for (spec in specs) {
    expect_identical(predicted(1, spec), predicted(1, spec))
    expect_false(identical(predicted(1, spec), predicted(2, spec)))
    fixed <- parsnip::set_engine(spec, "vectorforge", seed = 7)
    expect_identical(predicted(1, fixed), predicted(2, fixed))
  }
})

test_that("with nothing set, the engine is as accurate as rpart and ranger", {
  withr::local_seed(1)
  glyphs <- mlbench_table("LetterRecognition")
  held <- glyphs[3001:8000, ]
  accuracy <- function(model, engine) {
    fit <- parsnip::fit(model("classification", engine), lettr ~ ., glyphs[1:3000, ])
    mean(predict(fit, held)$.pred_class == held$lettr)
  }
  tree <- parsnip::decision_tree
  expect_gte(accuracy(tree, "vectorforge"), accuracy(tree, "rpart"))
  forest <- parsnip::rand_forest
  expect_gte(accuracy(forest, "vectorforge"), accuracy(forest, "ranger"))
})

test_that("with nothing set, boosting learns from a small table", {
  fit <- parsnip::fit(parsnip::boost_tree("regression", "vectorforge"), mpg ~ ., mtcars[-(1:8), ])
  expect_gt(fit$fit$score(mtcars[1:8, ], mtcars$mpg[1:8]), 0)
})

test_that("the tuning ranges are those of the xgboost engine", {
  skip_if_not_installed("tune")
  ranges <- lapply(c("vectorforge", "xgboost"), function(engine) {
    spec <- parsnip::boost_tree("regression", engine,
      learn_rate = tune::tune(), sample_size = tune::tune()
    )
    lapply(tune::extract_parameter_set_dials(spec)$object, `[[`, "range")
  })
  expect_length(ranges[[1]], 2)
  expect_identical(ranges[[1]], ranges[[2]])
})

test_that("an argument that the engine lacks is refused", {
  spec <- parsnip::boost_tree("regression", "vectorforge", loss_reduction = 1)
  expect_error(parsnip::fit(spec, mpg ~ ., mtcars), "loss_reduction")
})

test_that("the engine is registered whichever package loads first", {
  for (packages in list(c("parsnip", "vectorforge"), c("vectorforge", "parsnip"))) {
    engines <- callr::r(args = list(packages), function(packages) {
      lapply(packages, loadNamespace)
      parsnip::show_engines("boost_tree")$engine
    })
    expect_identical(sum(engines == "vectorforge"), 2L)
  }
})

test_that("tune_grid tunes each model", {
  skip_if_not_installed("tune")
  withr::local_seed(1)
  table <- transform(mixed_table(), y = factor(y > 3))
  folds <- rsample::vfold_cv(table, 2)
  tuned <- function(spec, grid) {
    tune::tune_grid(workflows::workflow(y ~ ., spec), folds, grid = grid)
  }
  spec <- parsnip::decision_tree("classification", tree_depth = tune::tune(), min_n = 2) |>
    parsnip::set_engine("vectorforge", ccp_alpha = 0)
  best <- tune::show_best(tuned(spec, data.frame(tree_depth = c(1, 4))), metric = "accuracy")
  by_hand <- vapply(folds$splits, function(split) {
    held <- rsample::assessment(split)
    DecisionTree$new(4)$fit(y ~ ., rsample::analysis(split))$score(held, held$y)
  }, 0)
  expect_identical(best$tree_depth, c(4, 1))
  expect_equal(best$mean[[1]], mean(by_hand))

  specs <- list(
    parsnip::rand_forest("classification", "vectorforge", trees = 9, min_n = tune::tune()),
    parsnip::boost_tree("classification", "vectorforge",
      trees = 20, learn_rate = tune::tune(), sample_size = tune::tune()
    )
  )
  for (spec in specs) {
    scores <- tune::show_best(tuned(spec, 2), metric = "roc_auc")
    expect_identical(scores$n, c(2L, 2L))
    expect_gt(scores$mean[[1]], 0.7)
  }
})
