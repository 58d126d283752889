# What every model that learns from a y has, whether it is made of trees or of arrays.

# Accuracy for classes, and R squared for numbers.
score_model <- function(model, X, y, sample_weight) {
  if (length(fitted_state(model)$facts[["quantiles"]])) {
    refuse(
      "score needs one prediction for each row, but the model has several quantiles; ",
      "use the pinball loss of each column of predict(X)"
    )
  }
  metric <- if (length(fitted_state(model)$classes)) accuracy_score else r2_score
  metric(y, model$predict(X), sample_weight)
}
