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

test_that("multi_predict gives the predictions of the smaller models", {
  for (make in list(parsnip::boost_tree, parsnip::rand_forest)) {
    fit <- function(mode, formula, trees) {
      parsnip::fit(
        parsnip::set_engine(make(mode, trees = !!trees), "vectorforge", seed = 1), formula, iris
      )
    }
    nested <- parsnip::multi_predict(
      fit("regression", Petal.Width ~ ., 9), iris[70:71, ], trees = c(9, 4)
    )
    expected <- vapply(
      c(4, 9), function(n) predict(fit("regression", Petal.Width ~ ., n), iris[71, ])$.pred, 0
    )
    expect_equal(as.list(nested$.pred[[2]]), list(trees = c(4, 9), .pred = expected))
    shares <- parsnip::multi_predict(fit("classification", Species ~ ., 9), iris[71, ], "prob", 4)
    expect_equal(
      shares$.pred[[1]][-1], predict(fit("classification", Species ~ ., 4), iris[71, ], "prob")
    )
  }
})

test_that("prediction intervals are the model's, at parsnip's level", {
  for (make in list(parsnip::boost_tree, parsnip::rand_forest)) {
    spec <- parsnip::set_engine(make("regression", trees = 30), "vectorforge", intervals = TRUE)
    fit <- parsnip::fit(spec, mag ~ ., quakes)
    bounds <- predict(fit, quakes[1, ], type = "pred_int", level = 0.8)
    expect_named(bounds, c(".pred_lower", ".pred_upper"))
    expect_equal(
      unlist(bounds), fit$fit$predict_interval(quakes[1, ], 0.8)[1, ], ignore_attr = TRUE
    )
  }
})

test_that("every argument is tuned over its default grid", {
  skip_if_not_installed("tune")
  withr::local_seed(1)
  tune <- tune::tune
  specs <- list(
    parsnip::decision_tree(tree_depth = tune(), min_n = tune(), cost_complexity = tune()),
    parsnip::rand_forest(trees = tune(), mtry = tune(), min_n = tune()),
    parsnip::boost_tree(
      trees = tune(), tree_depth = tune(), learn_rate = tune(), mtry = tune(), min_n = tune(),
      sample_size = tune(), stop_iter = tune()
    )
  )
  folds <- rsample::vfold_cv(iris[rep(1:150, 4), ], 2) # min_n goes up to 40.
  for (spec in specs) {
    for (mode in c("regression", "classification")) {
      formula <- if (mode == "regression") Petal.Width ~ . else Species ~ .
      ours <- parsnip::set_mode(parsnip::set_engine(spec, "vectorforge"), mode)
      results <- suppressMessages(tune::tune_grid(ours, formula, folds, grid = 4))
      expect_identical(nrow(tune::collect_notes(results)), 0L)
      best <- tune::show_best(results, metric = if (mode == "regression") "rsq" else "accuracy")
      expect_identical(nrow(best), 4L)
      expect_gt(best$mean[[1]], 0.8)
    }
  }
})

test_that("tuning trees alone gives what separate fits do", {
  skip_if_not_installed("tune")
  folds <- withr::with_seed(1, rsample::vfold_cv(mtcars, 2))
  errors <- function(trees) {
    spec <- parsnip::boost_tree("regression", "vectorforge", trees = tune::tune(), min_n = 2)
    results <- tune::tune_grid(spec, mpg ~ ., folds, grid = data.frame(trees = trees))
    subset(tune::collect_metrics(results), .metric == "rmse")$mean
  }
  expect_equal(errors(c(3, 20)), c(errors(3), errors(20)))
})

test_that("rows with a missing response are left out, as by rpart's engine", {
  spec <- parsnip::decision_tree("regression", tree_depth = 1, cost_complexity = 0)
  weights <- parsnip::importance_weights(airquality$Day)
  fit <- function(engine) {
    parsnip::fit(parsnip::set_engine(spec, engine), Ozone ~ Temp, airquality, weights)
  }
  expect_equal(predict(fit("vectorforge"), airquality), predict(fit("rpart"), airquality))
})

test_that("an offset gives counts glm's Poisson fit, and groups leave the dot", {
  claims <- transform(MASS::Insurance, le = log(Holders))
  spec <- parsnip::decision_tree("regression", "vectorforge", min_n = 2, cost_complexity = 0)
  formula <- Claims ~ Age + offset(le)
  expected <- unname(fitted(glm(formula, poisson, claims)))
  expect_equal(predict(parsnip::fit(spec, formula, claims), claims)$.pred, expected)
  spec <- parsnip::set_engine(spec, "vectorforge", groups = claims$District)
  model <- parsnip::fit(spec, Claims ~ ., claims[c("Claims", "District", "Age")])
  expect_identical(model$fit$feature_names, "Age")
})

test_that("the engine takes the optimal splitter and a cost", {
  cost <- 1 - diag(3)
  specification <- parsnip::set_engine(
    parsnip::decision_tree("classification"), "vectorforge",
    splitter = "optimal", cost = !!cost
  )
  tree <- parsnip::fit(specification, Species ~ ., iris)$fit
  expect_identical(c(tree$splitter, tree$max_depth), c("optimal", "3"))
  expect_gte(tree$score(iris, iris$Species), 0.96)
})

test_that("import_model takes the tree of parsnip's rpart engine", {
  fit <- parsnip::fit(parsnip::decision_tree("regression"), mpg ~ log(wt) + hp, mtcars)
  expect_identical(predict(import_model(fit), mtcars), predict(fit, mtcars)$.pred)
})

test_that("the engine passes on callbacks", {
  specification <- parsnip::set_engine(
    parsnip::boost_tree("regression", trees = 50), "vectorforge",
    callbacks = list(function(state) state$round == 7)
  )
  expect_equal(parsnip::fit(specification, mpg ~ ., mtcars)$fit$rounds, 7)
})
