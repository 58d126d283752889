# What a model from vf_tree() or its like knows of its training rows. It is the entry `training` of
# the model's state:
#
#   call        the call that made it
#   y, weights  of the rows that it was fitted on
#   fitted      its predictions for them, which for a forest are out of bag
#   omitted     what na.action left out
#   positions   of those rows among `all_rows` of the data
#   frame, key  a weak reference to the rows themselves, and the key that keeps them alive. R does
#               not serialise those rows, so a saved model does not hold the table

new_training <- function(call, given) {
  key <- new.env(parent = emptyenv())
  # do.call() puts the values of `groups` in the call, and however few, they may identify people.
  if (is.atomic(call[["groups"]]) && length(call[["groups"]]) > 1) call$groups <- quote(`<groups>`)
  list(
    call = bare_call(call), y = given$y, weights = read_weights(given$weights),
    omitted = given$omitted, positions = given$positions, all_rows = given$all_rows,
    frame = .Call(core_weak_reference, key, given$frame), key = key
  )
}

# do.call() puts values in a call, and a formula has an environment. This keeps only the text, and
# short plain values.
bare_call <- function(part) {
  if (is.call(part)) {
    return(as.call(lapply(as.list(part), bare_call)))
  }
  is_short <- !is.object(part) && !is.function(part) && !is.environment(part) &&
    length(unlist(part)) <= 100 && !any(vapply(part, is.object, NA))
  if (is.name(part) || is_short) part else as.name(paste0("<", class(part)[[1]], ">"))
}

# Adds the record to a model that was just fitted or pruned.
keep_training <- function(model, training) {
  fitted <- fitted_state(model)
  frame <- .Call(core_weak_value, training$frame)
  training$fitted <- if (!is.null(forest_oob_result(fitted))) {
    forest_oob_values(fitted)
  } else if (!is.null(frame)) {
    predict_values(model, frame, offset = frame[["(offset)"]])
  }
  fitted$training <- training
  set_fields(model, list(state = fitted))
}

# `purpose` names what needs it, for an error message.
training_of <- function(model, purpose) {
  training <- fitted_state(model)[["training"]]
  if (is.null(training)) {
    refuse(
      purpose, " needs a model from vf_tree(), vf_forest(), vf_boost() or vf_additive(), ",
      "since no other keeps anything of its training rows"
    )
  }
  training
}

# The record of a forest, after checking that its fitted values are out of bag.
oob_training <- function(model) {
  if (is.null(forest_oob_result(fitted_state(model)))) {
    refuse("an out-of-bag error needs oob_score = TRUE, and trees that each leave some rows out")
  }
  training_of(model, "an out-of-bag error")
}

# The training rows as a model frame. `purpose` is a call with the name of its argument for rows.
training_frame <- function(model, purpose, argument) {
  training <- fitted_state(model)[["training"]]
  frame <- if (!is.null(training)) .Call(core_weak_value, training$frame)
  if (is.null(frame)) {
    refuse(
      purpose, " needs ", argument, "; a model has its training rows only if vf_tree(), ",
      "vf_forest(), vf_boost() or vf_additive() made it in this session"
    )
  }
  frame
}

# The rows X, or if it is NULL the training rows.
rows_or_training <- function(model, X, purpose) {
  if (is.null(X)) training_frame(model, purpose, "X") else X
}

# Puts back, as NA, the rows that na.exclude left out.
padded <- function(values, training) {
  if (!inherits(training$omitted, "exclude")) {
    return(values)
  }
  if (is.list(values) && !is.data.frame(values)) {
    return(lapply(values, padded, training))
  }
  rows <- unname(stats::naresid(training$omitted, seq_len(NROW(values))))
  if (length(dim(values)) == 2) values[rows, , drop = FALSE] else values[rows]
}

# One column of a numeric y. Text is read as a fit reads it.
target_numbers <- function(y) {
  y <- as.vector(y)
  if (is.character(y)) .Call(core_text_numbers, as_utf8(y, "y")) else as.double(y)
}

# y less the predictions, or for classes 1 where they differ and 0 where they agree.
prediction_errors <- function(fitted, y, predicted) {
  if (isTRUE(fitted$facts[["survival"]] == 1)) {
    refuse("a survival model has no residuals; score() gives its concordance")
  }
  error <- function(truth, guess) {
    if (!length(own_classes(fitted))) {
      return(target_numbers(truth) - guess)
    }
    differs <- trimws(label_text(truth)) != trimws(label_text(guess))
    replace(as.double(differs), is.na(truth) | is.na(guess), NA)
  }
  if (!length(fitted$facts[["targets"]])) {
    return(error(y, predicted))
  }
  errors <- Map(error, true_columns(y, fitted), target_columns(predicted))
  do.call(cbind, stats::setNames(errors, fitted$facts$targets))
}
