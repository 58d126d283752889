# Nearest neighbours.

KNN <- model_class(
  "KNN",
  contains = "Predictor",
  methods = list(
    initialize = function(k = 5, mode = NULL, n_jobs = NULL) {
      initialize_model(.self, environment())
    },
    fit = function(X, y) fit_neighbours(.self, X, y),
    predict = function(X) predict_neighbours(.self, X),
    predict_proba = function(X) neighbour_shares(.self, X)
  )
)

fit_neighbours <- function(model, X, y) {
  examples <- read_examples(X, y, NULL, may_classify(model$mode))
  finish_fit(model, learn_arrays("KNN", examples, model_parameters(model), model$n_jobs))
}

predict_neighbours <- function(model, X) {
  state <- fitted_state(model)
  values <- query_arrays(state, X, model$n_jobs)[, 1]
  if (length(state$classes)) state$classes[values + 1] else values
}

neighbour_shares <- function(model, X) {
  state <- fitted_state(model)
  name_probabilities(query_arrays(state, X, model$n_jobs, probabilities = TRUE), state$classes)
}

find_best_k <- function(X, y, k_values = seq(1, 15, 2), n_jobs = NULL) {
  arguments <- as_record(list(k_values = k_values))
  .Call(core_best_k, read_examples(X, y, NULL, TRUE), arguments, as_jobs(n_jobs))
}
