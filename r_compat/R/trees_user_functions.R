# The user's loss, metric and callbacks, in the form of the core's support/user_functions.hpp. Each
# takes one list from the core, which checks what it returns.

# `labels` has the type and the levels in which the metric is to get classes, or is NULL.
user_functions <- function(parameters, callbacks, labels) {
  if (is.function(callbacks)) callbacks <- list(callbacks)
  if (!is.null(callbacks) && !(is.list(callbacks) && all(vapply(callbacks, is.function, NA)))) {
    refuse("callbacks must be a list of functions")
  }
  loss <- parameters[["loss"]]
  metric <- parameters[["metric"]]
  list(
    loss = if (is.function(loss)) function(given) as_derivatives(loss(given$y, given$raw)),
    metric = if (is.function(metric)) function(given) measure_by(metric, given, labels),
    callback = if (length(callbacks)) function(state) call_back(callbacks, state)
  )
}

# A list of vectors of doubles, or an empty list for any other result. Names such as LightGBM's
# `grad` and `hess` may come in either order.
as_derivatives <- function(result) {
  is_vector <- function(values) is_number_like(values) && NCOL(values) == 1
  if (!is.list(result) || !all(vapply(result, is_vector, NA))) {
    return(list())
  }
  if (isTRUE(startsWith(c(names(result), "")[[1]], "hess"))) result <- rev(result)
  lapply(result, as.double)
}

# For classes the metric gets their labels, and the probability of the second or a column for each.
measure_by <- function(metric, given, labels) {
  y <- given[["y"]]
  prediction <- given$prediction
  if (!is.null(given[["classes"]])) {
    # Dates, and other objects that are not factors, stay as the text that the core has.
    classes <- stored_labels(given, if (is.factor(labels) || !is.object(labels)) labels)
    y <- classes[y + 1]
    if (length(prediction) > length(y)) {
      prediction <- name_probabilities(matrix(prediction, length(y)), classes)
    } else if (is.factor(classes) && is.unsorted(as.integer(classes))) {
      prediction <- 1 - prediction
    }
  }
  result <- metric(y, prediction)
  if (is.numeric(result) && length(result) == 1) as.double(result) else NaN
}

call_back <- function(callbacks, state) {
  state$round <- as.integer(state$round)
  any(vapply(callbacks, function(callback) isTRUE(callback(state)), NA))
}

# Whether the loss pulls raw scores towards y itself, and not towards a link of it.
is_least_at_y <- function(loss, y) {
  y <- as.double(unlist(y))
  gradients <- function(step) as_derivatives(loss(y, y + step))[[1]]
  !any(gradients(-1) > 0, gradients(1) < 0, na.rm = TRUE)
}
