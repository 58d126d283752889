# k-means clustering.

KMeans <- model_class(
  "KMeans",
  contains = "ArrayModel",
  fields = list(
    centers = function(value) view(!missing(value), state, stored_matrix, "centers"),
    inertia = function(value) view(!missing(value), state, stored_array, "inertia"),
    n_iter = function(value) view(!missing(value), state, stored_array, "iterations")
  ),
  methods = list(
    initialize = function(k = 3, n_init = 10, max_iter = 300, tol = 1e-4, seed = 42,
                          n_jobs = NULL) {
      initialize_model(.self, environment())
    },
    fit = function(X, y = NULL) {
      fit_clusters(.self, X)
      invisible(.self)
    },
    fit_predict = function(X, y = NULL) fit_clusters(.self, X),
    predict = function(X) predict_clusters(.self, X)
  )
)

# Returns each row's cluster.
fit_clusters <- function(model, X) {
  parameters <- model_parameters(model)
  parameters$seed <- resolve_seed(model$seed)
  state <- learn_arrays("KMeans", read_table(X), parameters, model$n_jobs)
  finish_fit(model, state)
  as.integer(state$found$labels) + 1L
}

predict_clusters <- function(model, X) {
  as.integer(query_arrays(fitted_state(model), X, model$n_jobs)) + 1L
}
