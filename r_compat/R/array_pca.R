# Principal components.

PCA <- model_class(
  "PCA",
  contains = "ArrayModel",
  fields = list(
    ncomp = function(value) if (missing(value)) n_components else .self$n_components <- value,
    mean = function(value) view(!missing(value), state, stored_vector, "mean"),
    components = function(value) view(!missing(value), state, stored_matrix, "components"),
    explained_variance = function(value) view(!missing(value), state, stored_array, "variance"),
    explained_variance_ratio = function(value) {
      view(!missing(value), state, stored_array, "variance_ratio")
    }
  ),
  methods = list(
    initialize = function(n_components = 2) initialize_model(.self, environment()),
    fit = function(X, y = NULL) fit_components(.self, X),
    transform = function(X) project(.self, X),
    fit_transform = function(X, y = NULL) .self$fit(X)$transform(X)
  )
)

fit_components <- function(model, X) {
  table <- read_table(X)
  state <- learn_arrays("PCA", table, model_parameters(model))
  kept <- seq_len(model$n_components)
  axes <- principal_axes(query_table(state$stored, table), length(kept))
  # Each component's largest loading is positive: the first of them, on a tie.
  signed <- apply(axes$v[, kept, drop = FALSE], 2, function(axis) {
    axis * sign(axis[[which.max(abs(axis) >= max(abs(axis)) * (1 - 1e-6))]])
  })
  shares <- if (axes$d[[1]] > 0) (axes$d / axes$d[[1]])^2 else axes$d
  finish_fit(
    model, state,
    components = signed, variance = (axes$d[kept] / sqrt(max(table$rows - 1, 1)))^2,
    variance_ratio = shares[kept] / max(sum(shares), 1)
  )
}

project <- function(model, X) {
  state <- fitted_state(model)
  scores <- tcrossprod(query_arrays(state, X), stored_matrix(state, "components"))
  name_result(scores, state, paste0("PC", seq_len(ncol(scores))))
}
