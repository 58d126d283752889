# The score of a model that learns from a y: accuracy, R squared, concordance or NDCG.

score_model <- function(model, X, y, sample_weight) {
  score_predictions(fitted_state(model), y, model$predict(X), sample_weight)
}

score_trees <- function(model, X, y, sample_weight, offset, groups = NULL) {
  facts <- fitted_state(model)$facts
  if (isTRUE(facts[["scorecard"]] == 1)) {
    refuse("a scorecard predicts points; score the model that it was made from")
  }
  if (!is.null(groups) && isTRUE(facts[["queries"]] == 1)) {
    groups <- resolve_grouping(list(groups = groups), X)$groups
    queries <- as.double(match(groups, groups, incomparables = NA))
    predicted <- predict_values(model, X, offset = offset)
    return(score_numbers("ndcg", y, predicted, sample_weight, groups = queries))
  }
  if (isTRUE(facts[["ranks"]] == 1)) refuse("the score of a ranking is NDCG, which needs groups")
  loss <- model_parameters(model)[["loss"]]
  if (is.function(loss) && !is_least_at_y(loss, y)) {
    refuse(
      "score is R squared, but your loss makes predict a score on another scale than y's; ",
      "measure it with a function of your own"
    )
  }
  if (is.null(offset)) {
    return(score_model(model, X, y, sample_weight))
  }
  fitted <- fitted_state(model)
  score_predictions(fitted, y, predict_values(model, X, offset = offset), sample_weight)
}

score_predictions <- function(fitted, y, predicted, weights) {
  if (length(fitted$facts[["quantiles"]])) {
    refuse(
      "score needs one prediction for each row, but the model has several quantiles; ",
      "use the pinball loss of each column of predict(X)"
    )
  }
  if (isTRUE(fitted$facts[["survival"]] == 1)) {
    y <- read_survival(y)
    return(score_numbers("concordance", y$times, predicted, weights, events = y$events))
  }
  has_several <- length(fitted$facts[["targets"]]) > 0
  truth <- if (has_several) true_columns(y, fitted) else list(y)
  guesses <- if (has_several) target_columns(predicted) else list(predicted)
  if (length(own_classes(fitted))) {
    return(compute_metric("accuracy", label_vector, truth, guesses, weights)$score)
  }
  compute_metric("r2", number_vector, truth, guesses, weights)$score
}

# The columns of y in the model's order.
true_columns <- function(y, fitted) {
  columns <- target_columns(y)
  found <- inspect(fitted$core, "locate_targets", names = names(columns), width = length(columns))
  columns[found$position + 1]
}
