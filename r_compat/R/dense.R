# The dense linear algebra of the linear models and PCA, on R's LAPACK.

# A Gram matrix is used down to this ratio of eigenvalues, where it still gives 11 digits.
gram_limit <- 1e-5
# A singular value below this share of the largest one counts as zero.
rank_limit <- 1e-8
# A column's penalty row is cut to this, where its slope is already 0.
penalty_limit <- 1e300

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

# The minimum-norm b that minimizes |y - Z b|^2 + penalty |b / sd|^2.
least_squares <- function(Z, y, sd, penalty) {
  width <- ncol(Z)
  extra <- pmin(sqrt(penalty) / sd, penalty_limit)
  if (penalty > 0 && width >= nrow(Z)) {
    # Columns are in units of the widest one, so that no singular value overflows.
    shares <- sd / max(sd)
    parts <- svd(times_columns(Z, shares))
    size <- Mod(complex(real = parts$d, imaginary = min(extra)))
    shrunk <- crossprod(parts$u, y) * (parts$d / size) / size
    return(drop(parts$v %*% ifelse(parts$d > 1e-15 * parts$d[[1]], shrunk, 0)) * shares)
  }
  # Ridge is least squares with one extra row for each column. Columns are scaled to unit length.
  size <- Mod(complex(real = sqrt(max(nrow(Z) - 1, 1)), imaginary = extra))
  if (width < nrow(Z)) {
    gram <- crossprod(Z) / outer(size, size) + diag((extra / size)^2, width)
    parts <- eigen(gram, symmetric = TRUE)
    if (parts$values[[width]] > gram_limit * parts$values[[1]]) {
      rotated <- crossprod(parts$vectors, crossprod(Z, y) / size)
      return(drop(parts$vectors %*% (rotated / parts$values)) / size)
    }
  }
  if (penalty > 0) {
    # y is first projected onto the column space of Z, or rounding errors would fit the rest of it.
    parts <- svd(Z)
    kept <- parts$d > rank_limit * parts$d[[1]]
    Z <- rbind(parts$d[kept] * t(parts$v[, kept, drop = FALSE]), diag(extra, width))
    y <- c(crossprod(parts$u[, kept, drop = FALSE], y), numeric(width))
  }
  parts <- svd(times_columns(Z, 1 / size))
  inverted <- ifelse(parts$d > rank_limit * parts$d[[1]], 1 / parts$d, 0)
  drop(parts$v %*% (crossprod(parts$u, y) * inverted)) / size
}

# The operations that the core's optimizer runs on R's BLAS and LAPACK. Each takes vectors as the
# columns of a matrix. See the core's baselines/logistic.hpp.
design_matrix <- function(X) {
  list(
    columns = ncol(X),
    times = function(vectors) X %*% vectors,
    transposed_times = function(vectors) crossprod(X, vectors),
    scaled_grams = function(vectors) apply(vectors, 2, function(scales) crossprod(X * scales)),
    eigen = function(matrix) unlist(eigen(matrix, symmetric = TRUE), use.names = FALSE)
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
