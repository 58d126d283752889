# The score of a tree model, for each kind of y.

score_trees <- function(model, X, y, sample_weight, offset) {
  fitted <- fitted_state(model)
  is_survival <- isTRUE(fitted$facts[["survival"]] == 1)
  if (!is_survival && !length(fitted$facts[["targets"]]) && is.null(offset)) {
    return(score_model(model, X, y, sample_weight))
  }
  predicted <- predict_values(model, X, offset = offset)
  if (is_survival) {
    survival <- read_survival(y)
    answer <- inspect(
      fitted$core, "concordance",
      times = survival$times, events = survival$events, risks = predicted,
      weights = read_weights(sample_weight)
    )
    return(answer$concordance)
  }
  metric <- if (length(c(fitted$classes, fitted$target_classes))) accuracy_score else r2_score
  if (!length(fitted$facts$targets)) {
    return(metric(y, predicted, sample_weight))
  }
  truth <- true_columns(y, fitted$facts)
  guesses <- target_columns(predicted)
  scores <- mapply(metric, truth, guesses, MoreArgs = list(sample_weight)) # This also checks y.
  if (!length(fitted$target_classes)) {
    return(mean(scores))
  }
  is_right <- Reduce(`&`, Map(function(a, b) label_text(a) == label_text(b), truth, guesses))
  accuracy_score(rep(TRUE, length(is_right)), is_right, sample_weight)
}

# The columns of y in the model's order: by name if both have names.
true_columns <- function(y, facts) {
  columns <- target_columns(y)
  if (facts$targets_named == 1 && !is.null(names(columns))) {
    absent <- setdiff(facts$targets, names(columns))
    if (length(absent)) {
      refuse("y has no column ", quoted(absent[[1]]), ", which the model was fitted on")
    }
    return(columns[facts$targets])
  }
  if (length(columns) != length(facts$targets)) {
    refuse("y must have ", length(facts$targets), " columns, but has ", length(columns))
  }
  columns
}
