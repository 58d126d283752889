# Scaling columns, and dropping those that do not vary.

StandardScaler <- model_class(
  "StandardScaler",
  contains = "ArrayModel",
  fields = list(
    mean = function(value) view(!missing(value), state, stored_vector, "mean"),
    sd = function(value) view(!missing(value), state, stored_vector, "sd")
  ),
  methods = list(
    initialize = function(mean = NULL, sd = NULL) initialize_scaler(.self, mean, sd),
    fit = function(X, y = NULL) fit_scaler(.self, "StandardScaler", X),
    transform = function(X) scale_columns(.self, X),
    fit_transform = function(X, y = NULL) .self$fit(X)$transform(X)
  )
)

MinMaxScaler <- model_class(
  "MinMaxScaler",
  contains = "ArrayModel",
  fields = list(
    minv = function(value) view(!missing(value), state, stored_vector, "minv"),
    maxv = function(value) view(!missing(value), state, stored_vector, "maxv")
  ),
  methods = list(
    fit = function(X, y = NULL) fit_scaler(.self, "MinMaxScaler", X),
    transform = function(X) scale_columns(.self, X),
    fit_transform = function(X, y = NULL) .self$fit(X)$transform(X)
  )
)

initialize_scaler <- function(model, mean, sd) {
  initialize_model(model, emptyenv())
  if (is.null(mean) && is.null(sd)) {
    return(invisible(model))
  }
  if (!is.null(names(mean)) && !is.null(names(sd))) sd <- sd[names(mean)]
  table <- read_table(matrix(0, 1, max(length(mean), 1), dimnames = list(NULL, names(mean))))
  finish_fit(model, learn_arrays("StandardScaler", table, list(mean = mean, sd = sd)))
}

fit_scaler <- function(model, type, X) {
  finish_fit(model, learn_arrays(type, read_table(X)))
}

scale_columns <- function(model, X) {
  state <- fitted_state(model)
  scaled <- name_result(query_arrays(state, X), state, feature_names(state))
  if (anyNA(scaled)) scaled[is.na(scaled)] <- NA_real_
  scaled
}

drop_constant_columns <- function(X, eps = 1e-12) {
  keep <- as.integer(.Call(core_varying, read_table(X), as_record(list(eps = eps)), as_jobs(NULL)))
  if (is_vector(X)) X <- as.matrix(X)
  list(X = if (is.matrix(X)) X[, keep, drop = FALSE] else X[keep], keep = keep)
}
