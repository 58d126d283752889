\name{AdaBoost}
\alias{AdaBoost}
\alias{AdaBoost-class}
\title{AdaBoost}
\description{
SAMME for classification, and AdaBoost.R2 on weighted rows for regression. A tree that makes no
error, or that is no better than guessing, ends the fit.
\preformatted{AdaBoost$new(ntrees = 50, max_depth = 1, learning_rate = 1, mode = "auto",
  loss = NULL, criterion = NULL, min_samples_split = 2,
  min_samples_leaf = 1, min_impurity_decrease = 0, max_leaf_nodes = NULL,
  quantile = NULL, class_weight = NULL, monotonic_cst = NULL,
  threshold = "midpoint", seed = 42, n_jobs = NULL,
  min_weight_fraction_leaf = 0, mtry = NULL, splitter = "best",
  derive = "auto", cost = NULL)}
}
\section{Parameters}{
Those that are not described here are as in \code{\link{DecisionTree}}, and apply to each tree.
\describe{
\item{\code{ntrees}}{The maximum number of trees.}
\item{\code{learning_rate}}{The factor that scales each tree's weight.}
\item{\code{loss}}{For regression, the loss of a row's error, taken as a share of the largest error:
\code{"linear"} (the default), \code{"square"} or \code{"exponential"}.}
}
}
\section{Methods and results}{
Those of \code{\link{TreeModel}} except \code{explain}, \code{explain_interactions} and
\code{reasons}, and:
\describe{
\item{\code{predict(X, ntrees = NULL)}, \code{predict_proba(X, ntrees = NULL)}}{The weighted vote or
weighted median, and SAMME's probabilities, of the first \code{ntrees} trees or of all.}
\item{\code{tree_weights}}{Each tree's weight in the prediction.}
\item{\code{tree_errors}}{Each tree's weighted error, under the row weights that it was fitted
with.}
}
}
\examples{
model <- AdaBoost$new(20)$fit(Species ~ ., iris)
model$score(iris, iris$Species)
model$tree_errors
}
\keyword{tree}
