# Linear, ridge, logistic and softmax regression. They refuse text and missing values.

LinearModel <- model_class(
  "LinearModel",
  contains = c("Predictor", "VIRTUAL"),
  fields = list(
    coef = function(value) view(!missing(value), state, linear_coefficients),
    intercept = function(value) view(!missing(value), state, linear_intercept)
  ),
  methods = list(predict = function(X) predict_linear(.self, X))
)

LinearRegression <- model_class(
  "LinearRegression",
  contains = "LinearModel",
  methods = list(fit = function(X, y) fit_least_squares(.self, "LinearRegression", X, y, 0))
)

RidgeRegression <- model_class(
  "RidgeRegression",
  contains = "LinearModel",
  methods = list(
    initialize = function(lambda = 1) initialize_model(.self, environment()),
    fit = function(X, y, lambda = .self$lambda) {
      fit_least_squares(.self, "RidgeRegression", X, y, lambda)
    }
  )
)

LogisticRegression <- model_class(
  "LogisticRegression",
  contains = "LinearModel",
  methods = list(
    fit = function(X, y) fit_likelihood(.self, "LogisticRegression", X, y),
    predict_proba = function(X) last_class_probability(.self, X)
  )
)

SoftmaxRegression <- model_class(
  "SoftmaxRegression",
  contains = "LinearModel",
  methods = list(
    fit = function(X, y) fit_likelihood(.self, "SoftmaxRegression", X, y),
    predict_proba = function(X) softmax_probabilities(.self, X)
  )
)

fit_least_squares <- function(model, type, X, y, penalty) {
  examples <- read_examples(X, y, NULL, FALSE)
  state <- learn_arrays(type, examples, if (type == "RidgeRegression") list(lambda = penalty))
  table <- standardize(state, examples$table)
  y_mean <- mean(state$found$targets)
  system <- linear_system(table$Z, state$found$targets - y_mean)
  slopes <- .Call(core_fit_least_squares, system, nrow(table$Z), state$found$sd, as.double(penalty))
  finish_linear_fit(model, state, slopes, y_mean - sum(slopes * table$residual_means))
}

fit_likelihood <- function(model, type, X, y) {
  examples <- read_examples(X, y, NULL, TRUE)
  state <- learn_arrays(type, examples)
  table <- standardize(state, examples$table)
  scores <- maximum_likelihood(table$Z, state$found$targets, length(state$classes))
  if (type == "SoftmaxRegression") {
    scores <- cbind(0, scores)
    scores <- scores - rowMeans(scores)
  }
  slopes <- scores[-1, , drop = FALSE]
  finish_linear_fit(model, state, slopes, scores[1, ] - table$residual_means %*% slopes)
}

# The linear predictor. It is computed from centred columns, so that a large offset in a column
# costs no precision.
linear_scores <- function(state, X) {
  scores <- tcrossprod(query_arrays(state, X), stored_matrix(state, "coefficients"))
  scores + rep(state$stored[["at_mean"]], each = nrow(scores))
}

is_softmax <- function(state) state$stored[["type"]][[1]] == "SoftmaxRegression"

# A column for each class, in sorted order.
class_probabilities <- function(state, X) {
  scores <- linear_scores(state, X)
  if (!is_softmax(state)) scores <- cbind(numeric(nrow(scores)), scores)
  highest <- scores[cbind(seq_len(nrow(scores)), max.col(scores, "first"))]
  odds <- exp(scores - highest)
  odds / rowSums(odds)
}

predict_linear <- function(model, X) {
  state <- fitted_state(model)
  if (!length(state$classes)) {
    return(linear_scores(state, X)[, 1])
  }
  state$classes[max.col(class_probabilities(state, X), "first")]
}

# The classes in the order in which R shows them: a factor's own, and otherwise sorted.
shown_order <- function(classes) {
  if (is.factor(classes)) order(classes) else seq_along(classes)
}

last_class_probability <- function(model, X) {
  state <- fitted_state(model)
  class_probabilities(state, X)[, shown_order(state$classes)[[2]]]
}

softmax_probabilities <- function(model, X) {
  state <- fitted_state(model)
  classes <- if (is.factor(state$classes)) droplevels(state$classes) else state$classes
  name_probabilities(class_probabilities(state, X), classes)
}

# Coefficients as R shows them. Logistic regression gives those of the log odds of a factor's last
# level. Softmax regression gives a row for each class, in the order of the levels.
shown_coefficients <- function(state, rows) {
  shown <- shown_order(state$classes)
  if (!is_softmax(state)) {
    return(if (identical(shown, 2:1)) -rows else rows)
  }
  rownames(rows) <- label_text(state$classes)
  rows[shown, , drop = FALSE]
}

linear_coefficients <- function(state) {
  rows <- shown_coefficients(state, stored_matrix(state, "coefficients"))
  if (is_softmax(state)) rows else stats::setNames(c(rows), colnames(rows))
}

linear_intercept <- function(state) {
  shift <- stored_matrix(state, "coefficients") %*% state$stored[["mean"]]
  shown_coefficients(state, state$stored[["at_mean"]] - shift)[, 1]
}

fit_linear_model <- function(X, y) {
  model <- LinearRegression$new()
  model$fit(X, y)
  model
}

predict_linear_model <- function(model, X) {
  if (!is_own(model, "LinearRegression")) {
    refuse("model must be a LinearRegression, but is of class ", quoted(class_name(model)))
  }
  model$predict(X)
}
