# Each test has a process of its own, because R's table of classes lasts for the session.

released_path <- normalizePath(test_path("released", "0.1.0.rds"))

for (order in list(c("party", "vectorforge"), c("vectorforge", "party"))) {
  test_that(paste("both forests work after loading", toString(order)), {
    skip_if_not(nzchar(system.file(package = "party")))
    notes <- withr::local_tempfile()
    found <- callr::r(args = list(order, released_path), stderr = notes, function(order, path) {
      library(order[[1]], character.only = TRUE)
      cars <- datasets::mtcars[c("wt", "hp", "qsec")]
      # R caches methods by class name, so an old object is also used before party is there.
      if (order[[1]] == "vectorforge") predict(readRDS(path)$RandomForest$model, cars)
      library(order[[2]], character.only = TRUE)
      gears <- factor(datasets::mtcars$gear, 5:3)
      old <- function() readRDS(path)$RandomForest$model
      new <- function() vectorforge::RandomForest$new(3, 2, oob_score = TRUE)$fit(cars, gears)
      grDevices::pdf(NULL)
      ours <- lapply(list(old, new), function(make) {
        plot(make())
        refitted <- make()
        refitted$state <- NULL
        list(
          printed = c(utils::capture.output(print(make())), utils::capture.output((make()))),
          summary = summary(make())$description,
          predictions = list(
            make()$predict(cars), predict(newdata = cars, object = make()),
            make()$copy()$predict(cars), refitted$fit(cars, gears)$predict(cars),
            vectorforge::Pipeline$new(list(make()))$fit(cars, gears)$predict(cars)
          )
        )
      })
      controls <- party::cforest_unbiased(ntree = 9, mtry = 3)
      theirs <- party::cforest(Species ~ ., datasets::iris, controls = controls)
      list(
        ours = ours, printed = utils::capture.output(theirs),
        accuracy = mean(predict(theirs) == datasets::iris$Species)
      )
    })
    saved <- readRDS(released_path)$RandomForest
    for (ours in found$ours) {
      expect_identical(unchanged_lines(c(ours$printed, ours$summary)), rep(saved$printed, 3))
      expect_identical(ours$predictions, rep(list(saved$result), 5))
    }
    expect_match(found$printed, "Conditional Inference Trees", all = FALSE)
    expect_gt(found$accuracy, 0.9)
    expect_identical(grep("class|overwritten", readLines(notes), value = TRUE), character())
  })
}

test_that("a copy of a released forest has today's class", {
  expect_s4_class(readRDS(released_path)$RandomForest$model$copy(), "vectorforge_RandomForest")
})
