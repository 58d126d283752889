# The dense linear algebra of the linear models and PCA, on R's LAPACK.

# A Gram matrix is used down to this ratio of eigenvalues, where it still gives 11 digits.
gram_limit <- 1e-5
# A direction with a smaller share of the largest singular value is taken for rounding.
rank_limit <- 1e-8
# The share of each label that is spread over all classes, so that the optimum is always finite.
smoothing <- 1e-10

times_columns <- function(Z, factors) Z * rep(factors, each = nrow(Z))

# The standardized training table `Z`, less the `drift` that rounding left in its means.
standardize <- function(state, table) {
  Z <- query_table(c(state$stored, list(sd = state$found$sd)), table)
  drift <- colMeans(Z)
  if (max(abs(drift)) > 1e-13) Z <- Z - rep(drift, each = nrow(Z))
  list(Z = Z, drift = drift)
}

# The singular values `d`, and the right singular vectors `v`. The first `count` are exact.
principal_axes <- function(Z, count) {
  gram <- if (nrow(Z) > ncol(Z)) crossprod(Z) else NA
  if (all(is.finite(gram))) {
    parts <- eigen(gram, symmetric = TRUE)
    if (parts$values[[count]] > max(gram_limit * parts$values[[1]], 1e-200)) {
      return(list(d = sqrt(pmax(parts$values, 0)), v = parts$vectors))
    }
  }
  svd(Z, nu = 0)
}

# The shortest b that minimizes |y - Z b|^2 + penalty |b / sd|^2.
least_squares <- function(Z, y, sd, penalty) {
  width <- ncol(Z)
  if (penalty > 0 && width >= nrow(Z)) {
    parts <- svd(times_columns(Z, sd))
    shrunk <- parts$d / (parts$d^2 + penalty) * (parts$d > 1e-15 * parts$d[[1]])
    return(drop(parts$v %*% (crossprod(parts$u, y) * shrunk)) * sd)
  }
  # The penalty is a row under each column, and columns are then brought to one length.
  extra <- sqrt(penalty) / sd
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
    # The part of y that no column explains goes first, or rounding errors would fit it.
    parts <- svd(Z)
    kept <- parts$d > rank_limit * parts$d[[1]]
    Z <- rbind(parts$d[kept] * t(parts$v[, kept, drop = FALSE]), diag(extra, width))
    y <- c(crossprod(parts$u[, kept, drop = FALSE], y), numeric(width))
  }
  parts <- svd(times_columns(Z, 1 / size))
  inverted <- ifelse(parts$d > rank_limit * parts$d[[1]], 1 / parts$d, 0)
  drop(parts$v %*% (crossprod(parts$u, y) * inverted)) / size
}

less_row_maximum <- function(scores) {
  scores - scores[cbind(seq_len(nrow(scores)), max.col(scores, "first"))]
}

# The mean log loss, its gradient and the probabilities. The first class's score is 0.
evaluate_weights <- function(weights, basis, goal) {
  scores <- less_row_maximum(cbind(0, basis %*% matrix(weights, ncol(basis))))
  shares <- exp(scores)
  totals <- rowSums(shares)
  shares <- shares / totals
  list(
    loss = (sum(log(totals)) - sum(goal * scores)) / nrow(basis),
    gradient = c(crossprod(basis, (shares - goal)[, -1, drop = FALSE])) / nrow(basis),
    shares = shares
  )
}

inverse_hessian <- function(basis, shares) {
  p <- shares[, -1, drop = FALSE]
  block <- function(a) (a - 1) * ncol(basis) + seq_len(ncol(basis))
  hessian <- diag(0, ncol(p) * ncol(basis))
  for (a in seq_len(ncol(p))) {
    for (b in seq_len(a)) {
      hessian[block(a), block(b)] <- crossprod(basis * (p[, a] * ((a == b) - p[, b])), basis)
    }
  }
  parts <- eigen(hessian / nrow(basis), symmetric = TRUE) # reads the lower triangle
  parts$vectors %*% (t(parts$vectors) / pmax(parts$values, 1e-15 * parts$values[[1]] + 1e-30))
}

updated_inverse <- function(inverse, step, change) {
  curvature <- sum(step * change)
  if (curvature <= 0) {
    return(inverse)
  }
  moved <- drop(inverse %*% change)
  half <- outer(step, step * (1 + sum(change * moved) / curvature) / 2 - moved) / curvature
  inverse + half + t(half)
}

# Newton's method. The Hessian is costly, so BFGS updates it while that converges quickly.
minimize_log_loss <- function(basis, goal) {
  classes <- ncol(goal)
  weights <- numeric((classes - 1) * ncol(basis))
  inverse <- kronecker(classes * (diag(classes - 1) + 1), diag(ncol(basis))) # exact at zero
  now <- evaluate_weights(weights, basis, goal)
  previous <- Inf
  for (iteration in 1:500) {
    if (all(abs(now$gradient) < 1e-15)) {
      return(weights)
    }
    gain <- sum(now$gradient * inverse %*% now$gradient)
    if (!(gain > 0 && gain < previous / 4)) inverse <- inverse_hessian(basis, now$shares)
    step <- -drop(inverse %*% now$gradient)
    previous <- -sum(step * now$gradient)
    if (previous < 1e-18 && max(abs(step)) < 1e-8 * (1 + max(abs(weights)))) {
      return(weights + step)
    }
    trial <- descend(weights, step, now$loss, basis, goal)
    weights <- weights + trial$step
    inverse <- updated_inverse(inverse, trial$step, trial$gradient - now$gradient)
    now <- trial
  }
  warning("the fit did not converge in 500 steps", call. = FALSE)
  weights
}

# Halves the step until the loss does not rise by more than rounding.
descend <- function(weights, step, loss, basis, goal) {
  repeat {
    trial <- evaluate_weights(weights + step, basis, goal)
    if (trial$loss <= loss * (1 + 1e-12) + 1e-15) {
      return(c(trial, list(step = step)))
    }
    step <- step / 2
  }
}

# A column for each class but the first: the intercept and the slopes of its log odds against that.
maximum_likelihood <- function(Z, codes, classes) {
  axes <- principal_axes(Z, min(dim(Z)))
  kept <- axes$d > rank_limit * axes$d[[1]]
  whitening <- times_columns(axes$v[, kept, drop = FALSE], sqrt(nrow(Z)) / axes$d[kept])
  basis <- cbind(1, Z %*% whitening)
  goal <- outer(codes, seq_len(classes) - 1, "==") * (1 - smoothing) + smoothing / classes
  weights <- matrix(minimize_log_loss(basis, goal), ncol(basis))
  rbind(weights[1, , drop = FALSE], whitening %*% weights[-1, , drop = FALSE])
}
