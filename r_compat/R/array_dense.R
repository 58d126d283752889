# The dense linear algebra of the linear models and PCA, on R's LAPACK.

# A Gram matrix is used down to this ratio of eigenvalues, where it still gives 11 digits.
gram_limit <- 1e-5
# A singular value below this share of the largest one counts as zero.
rank_limit <- 1e-8

times_columns <- function(Z, factors) Z * rep(factors, each = nrow(Z))

# The standardized training table `Z`. Rounding can leave its columns with small `residual_means`,
# which are subtracted too.
standardize <- function(state, table) {
  Z <- query_table(c(state$stored, list(sd = state$found$sd)), table)
  residual_means <- colMeans(Z)
  if (max(abs(residual_means)) > 1e-13) Z <- Z - rep(residual_means, each = nrow(Z))
  list(Z = Z, residual_means = residual_means)
}

# Ends a fit, from each score's `slopes` on the standardized table and its value at 0, `levels`.
finish_linear_fit <- function(model, state, slopes, levels) {
  fit <- c(state$stored, state$found, list(slopes = as.double(slopes), levels = as.double(levels)))
  found <- .Call(core_finish_linear_fit, fit)
  finish_fit(model, state, coefficients = found$coefficients, at_mean = found$at_mean)
}

# The singular values `d`, and the right singular vectors `v`. The first `count` have full accuracy.
principal_axes <- function(Z, count) {
  gram <- if (nrow(Z) > ncol(Z)) crossprod(Z) else NA
  if (all(is.finite(gram)) && is.finite(2 * sum(diag(gram)))) {
    parts <- eigen(gram, symmetric = TRUE)
    if (parts$values[[count]] > max(gram_limit * parts$values[[1]], 1e-200)) {
      return(list(d = sqrt(pmax(parts$values, 0)), v = parts$vectors))
    }
  }
  svd(Z, nu = 0)
}

eigen_parts <- function(matrix) unlist(eigen(matrix, symmetric = TRUE), use.names = FALSE)

# The operations of the core's baselines/least_squares.hpp. Each takes vectors as columns.
linear_system <- function(Z, y) {
  held <- environment()
  list(
    normal_equations = function(empty) c(crossprod(Z), crossprod(Z, y)),
    eigen = eigen_parts,
    decompose = function(scales) {
      held$parts <- svd(if (length(scales)) times_columns(Z, scales) else Z)
      c(held$parts$d, crossprod(held$parts$u, y))
    },
    combine = function(vectors) held$parts$v %*% vectors,
    replace = function(vectors) {
      held$Z <- vectors[, -ncol(vectors), drop = FALSE]
      held$y <- vectors[, ncol(vectors)]
    },
    solve = function(limit) {
      parts <- svd(Z)
      inverted <- ifelse(parts$d > limit[[1]] * parts$d[[1]], 1 / parts$d, 0)
      parts$v %*% (crossprod(parts$u, y) * inverted)
    }
  )
}

# The operations that the core's optimizer runs on R's BLAS and LAPACK. Each takes vectors as the
# columns of a matrix. See the core's baselines/logistic.hpp.
design_matrix <- function(X) {
  list(
    columns = ncol(X),
    times = function(vectors) X %*% vectors,
    transposed_times = function(vectors) crossprod(X, vectors),
    scaled_grams = function(vectors) apply(vectors, 2, function(scales) crossprod(X * scales)),
    eigen = eigen_parts
  )
}

# Fits logistic or softmax regression. The result has a column for each class but the first, with
# the intercept and the slopes of that class's log odds against the first.
maximum_likelihood <- function(Z, codes, classes) {
  axes <- principal_axes(Z, min(dim(Z)))
  kept <- axes$d > rank_limit * axes$d[[1]]
  whitening <- times_columns(axes$v[, kept, drop = FALSE], sqrt(nrow(Z)) / axes$d[kept])
  design <- design_matrix(cbind(1, Z %*% whitening))
  fit <- .Call(core_fit_logistic, design, codes, classes)
  if (!is.null(fit$warning)) warning(fit$warning, call. = FALSE)
  weights <- matrix(fit$coefficients, design$columns)
  rbind(weights[1, , drop = FALSE], whitening %*% weights[-1, , drop = FALSE])
}
