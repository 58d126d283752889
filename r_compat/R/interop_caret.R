# The models as methods of caret's train().

vf_caret <- function(model = "boost") {
  if (!is.character(model) || !isTRUE(model %in% names(front_end_types))) {
    refuse(
      "model must be one of ", toString(quoted(names(front_end_types))), ", but got ",
      deparse1(model)
    )
  }
  tuned <- caret_parameters[caret_parameters$model == model, ]
  list(
    label = paste("vectorforge", front_end_types[[model]]),
    library = "vectorforge",
    type = c("Classification", "Regression"),
    parameters = data.frame(parameter = tuned$name, class = "numeric", label = tuned$label),
    grid = function(x, y, len = 3, search = "grid") {
      if (search == "grid") caret_grid(model, x, y, len) else caret_random_grid(model, x, len)
    },
    # nolint start: object_name_linter. caret passes these arguments by name.
    fit = function(x, y, wts, param, lev, last, classProbs, ...) {
      fit_for_caret(model, x, y, wts, param, list(...))
    },
    predict = function(modelFit, newdata, submodels = NULL) predict(modelFit, caret_frame(newdata)),
    prob = function(modelFit, newdata, submodels = NULL) {
      as.data.frame(predict(modelFit, caret_frame(newdata), "prob"))
    },
    # nolint end
    varImp = function(object, ...) data.frame(Overall = object$importance(...)),
    predictors = function(x, ...) names(which(x$importance() > 0)),
    levels = function(x, ...) levels(x$classes),
    oob = if (model == "forest") caret_oob_scores,
    sort = function(x) simplest_first(x, tuned)
  )
}

# The columns of each model's tuning grid. `direction` is 1 if a larger value makes a more complex
# model, and -1 if it makes a simpler one.
caret_parameters <- utils::read.csv(strip.white = TRUE, text = "
  model,    name,             direction, label
  tree,     max_depth,         1,        Maximum Depth
  tree,     min_samples_leaf, -1,        Minimum Rows in a Leaf
  forest,   mtry,              1,        Columns Drawn at a Node
  forest,   min_samples_leaf, -1,        Minimum Rows in a Leaf
  boost,    ntrees,            1,        Boosting Rounds
  boost,    max_depth,         1,        Maximum Depth
  boost,    learning_rate,     1,        Learning Rate
  additive, pairs,             1,        Terms of Two Columns
")

# At most `size` candidates, of which the first is the default model. Boosters and additive models
# choose their own settings on held-out rows, so they have no other candidate.
caret_grid <- function(model, x, y, size) {
  switch(model,
    tree = {
      smallest <- front_end_defaults("DecisionTree", list(), list(y = y))$min_samples_leaf
      leaves <- geometric_steps(smallest, max(smallest, nrow(x) / 10), size)
      data.frame(max_depth = "auto", min_samples_leaf = leaves)
    },
    forest = {
      columns <- ncol(x)
      # This is the core's default, which the grid needs as a number.
      usual <- min(columns, max(3, floor(if (is.factor(y)) sqrt(columns) else columns / 3)))
      fewer <- geometric_steps(usual, max(1, usual / 3), (size + 1) %/% 2)
      more <- geometric_steps(usual, columns, size - length(fewer) + 1)
      data.frame(mtry = union(fewer, more), min_samples_leaf = 1)
    },
    boost = data.frame(ntrees = "auto", max_depth = "auto", learning_rate = "auto"),
    additive = data.frame(pairs = "auto")
  )
}

# Up to `count` different whole numbers, evenly spaced on a log scale.
geometric_steps <- function(from, to, count) {
  unique(round(exp(seq(log(from), log(to), length.out = count))))
}

caret_random_grid <- function(model, x, size) {
  up_to <- function(most) sample.int(most, size, replace = TRUE)
  log_uniform <- function(low, high) exp(stats::runif(size, log(low), log(high)))
  leaves <- function() round(log_uniform(1, max(2, nrow(x) / 10)))
  switch(model,
    tree = data.frame(max_depth = up_to(15), min_samples_leaf = leaves()),
    forest = data.frame(mtry = up_to(ncol(x)), min_samples_leaf = leaves()),
    boost = data.frame(
      ntrees = round(log_uniform(50, 1000)), max_depth = up_to(8),
      learning_rate = log_uniform(0.01, 0.3)
    ),
    additive = data.frame(pairs = up_to(min(choose(ncol(x), 2), 20) + 1) - 1)
  )
}

# The numbers in a column of a grid, with NA for "auto". A column that has both is text or a factor.
grid_numbers <- function(column, name) {
  if (is.numeric(column)) {
    return(column)
  }
  numbers <- suppressWarnings(as.numeric(as.character(column)))
  if (!all(column[is.na(numbers)] %in% "auto")) {
    refuse("the column ", name, ' of tuneGrid must hold numbers or "auto"')
  }
  numbers
}

# caret breaks ties, and applies its one-standard-error rule, in favour of the earlier row.
simplest_first <- function(results, tuned) {
  complexity <- function(name, direction) direction * grid_numbers(results[[name]], name)
  results[do.call(order, unname(Map(complexity, tuned$name, tuned$direction))), , drop = FALSE]
}

# `candidate` is one row of the grid, and `arguments` are the dots of train().
fit_for_caret <- function(model, x, y, weights, candidate, arguments) {
  tuned <- Filter(Negate(is.na), Map(grid_numbers, candidate, names(candidate)))
  if (length(twice <- intersect(names(tuned), names(arguments)))) {
    refuse("train() tunes ", twice[[1]], ", so give it as a column of tuneGrid")
  }
  # caret gives each resample its own rows of x, but passes the dots on whole.
  for (name in intersect(c("groups", "time"), names(arguments))) {
    if (!is.null(arguments[[name]]) && !is_column_name(arguments[[name]])) {
      refuse("in train(), ", name, " must be the name of a column of x")
    }
  }
  X <- caret_frame(x)
  predictors <- setdiff(names(X), arguments[["groups"]])
  arguments <- with_mtry_capped(c(tuned, arguments), length(predictors))
  fit_columns(model, X, y, ".outcome", c(list(weights = weights), arguments))
}

# caret passes a data frame or a matrix, which may be sparse, or NULL for the training rows.
caret_frame <- function(x) {
  if (is.null(x) || is.data.frame(x)) x else as.data.frame(as.matrix(x))
}

caret_oob_scores <- function(x) {
  training <- oob_training(x)
  caret::postResample(training$fitted, training$y)
}
