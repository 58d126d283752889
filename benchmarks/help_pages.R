# The models of rpart's and ranger's help pages, beside ours, on held-out rows.

library(survival)
library(vectorforge)

misclassified <- function(y, predicted) mean(y != predicted)
squared_error <- function(y, predicted) mean((y - predicted)^2)
discordance <- function(y, risks) 1 - concordance(y ~ risks, reverse = TRUE)$concordance
deviance_of <- function(y, means) mean(stats::poisson()$dev.resids(y, means, 1))
pinball <- function(y, bounds) {
  levels <- rep(c(0.1, 0.5, 0.9), each = length(y))
  mean(pmax(levels * (y - bounds), (levels - 1) * (y - bounds)))
}

# `theirs` and `ours` take a formula, training rows and test rows, and return predictions.
case <- function(formula, data, loss, theirs, ours) as.list(environment())

rpart_as <- function(type, ...) {
  function(formula, train, test) predict(rpart::rpart(formula, train, ...), test, type)
}
tree_as <- function(...) function(formula, train, test) predict(vf_tree(formula, train, ...), test)
ranger_as <- function(part) {
  function(formula, train, test) part(predict(ranger::ranger(formula, train), test))
}
forest <- function(formula, train, test) predict(vf_forest(formula, train), test)

skips <- skips ~ Opening + Solder + Mask + PadType + Panel
cases <- list(
  "rpart, kyphosis: misclassified" =
    case(Kyphosis ~ ., rpart::kyphosis, misclassified, rpart_as("class"), tree_as()),
  "rpart, iris: misclassified" = case(
    Species ~ ., iris, misclassified, rpart_as("class"), tree_as()
  ),
  "rpart, car.test.frame: squared error" =
    case(Mileage ~ Weight, rpart::car.test.frame, squared_error, rpart_as("vector"), tree_as()),
  "rpart, cu.summary: squared error, of thousands" = case(
    Price / 1000 ~ Mileage + Type + Country, rpart::cu.summary, squared_error, rpart_as("vector"),
    tree_as()
  ),
  "rpart, solder.balance: squared error" =
    case(skips, rpart::solder.balance, squared_error, rpart_as("vector"), tree_as()),
  "rpart, solder.balance: Poisson deviance" = case(
    skips, rpart::solder.balance, deviance_of, rpart_as("vector", method = "poisson"),
    tree_as(criterion = "poisson")
  ),
  "rpart, stagec: 1 - concordance" =
    case(Surv(pgtime, pgstat) ~ ., rpart::stagec, discordance, rpart_as("vector"), tree_as()),
  "ranger, iris: misclassified" =
    case(Species ~ ., iris, misclassified, ranger_as(ranger::predictions), forest),
  "ranger, mtcars: squared error" =
    case(mpg ~ ., mtcars, squared_error, ranger_as(ranger::predictions), forest),
  "ranger, mtcars: pinball loss of 3 quantiles" = case(
    mpg ~ ., mtcars, pinball,
    function(formula, train, test) {
      model <- ranger::ranger(formula, train, quantreg = TRUE)
      predict(model, test, type = "quantiles")$predictions
    },
    function(formula, train, test) {
      predict(vf_forest(formula, train, keep_targets = TRUE), test, "quantiles", c(0.1, 0.5, 0.9))
    }
  ),
  "ranger, veteran: 1 - concordance" = case(
    Surv(time, status) ~ ., veteran, discordance, ranger_as(function(p) rowSums(p$chf)), forest
  )
)

# Both losses on each of `splits` random quarters of the rows.
held_out_losses <- function(case, splits) {
  y <- eval(case$formula[[2]], case$data)
  vapply(seq_len(splits), function(seed) {
    set.seed(seed)
    test <- sample(nrow(case$data), nrow(case$data) %/% 4)
    rows <- case$data
    loss <- function(fit) case$loss(y[test], fit(case$formula, rows[-test, ], rows[test, ]))
    c(loss(case$theirs), loss(case$ours))
  }, numeric(2))
}

splits <- as.integer(commandArgs(TRUE))
cat("| Example | Theirs | Ours | Difference, and its standard error |\n|---|---|---|---|\n")
for (name in names(cases)) {
  losses <- held_out_losses(cases[[name]], splits)
  means <- rowMeans(losses)
  changes <- 100 * (losses[2, ] - losses[1, ]) / means[[1]]
  error <- stats::sd(changes) / sqrt(splits)
  cat(
    sprintf(
      "| %s | %.3g | %.3g | %+.1f%% (%.1f) |\n", name, means[[1]], means[[2]], mean(changes), error
    )
  )
}
