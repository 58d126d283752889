\name{GradientBoosting}
\alias{GradientBoosting}
\alias{GradientBoosting-class}
\title{Gradient-Boosted Trees}
\description{
Gradient boosting with Newton steps, for classification or regression.
\preformatted{GradientBoosting$new(ntrees = 100, max_depth = 6, learning_rate = 0.1,
  mode = "auto", loss = NULL, max_bins = 255, max_leaf_nodes = NULL,
  min_samples_leaf = 20, l2_regularization = 0, max_samples = NULL,
  mtry = NULL, quantile = NULL, class_weight = NULL, monotonic_cst = NULL,
  early_stopping_rounds = NULL, validation_fraction = 0.1, seed = 42,
  n_jobs = NULL)}
}
\section{Parameters}{
Those that are not described here are as in \code{\link{DecisionTree}}.
\describe{
\item{\code{ntrees}}{The maximum number of boosting rounds. With more than two classes, a round
grows one tree for each class.}
\item{\code{learning_rate}}{The factor that scales each tree's leaf values.}
\item{\code{loss}}{\code{"squared_error"} (the default), \code{"absolute_error"}, \code{"huber"},
\code{"quantile"} or \code{"poisson"} for regression, and \code{"log_loss"} for classification.}
\item{\code{quantile}}{The quantile to predict. Giving it chooses \code{loss = "quantile"}, which
otherwise predicts the median. With another loss it is an error.}
\item{\code{max_bins}}{The maximum number of histogram bins for a numeric column, up to 255.
\code{NULL} tries every possible threshold.}
\item{\code{l2_regularization}}{Added to a leaf's hessian sum, which shrinks the leaf's value.}
\item{\code{max_samples}}{The rows sampled in each round, without replacement: a fraction if it is
at most 1, and otherwise a count.}
\item{\code{mtry}}{The number of columns sampled at each node. \code{NULL} is all of them.}
\item{\code{early_stopping_rounds}}{Stops after that many rounds without a lower validation loss,
and keeps the rounds up to the best.}
\item{\code{validation_fraction}}{The share of rows that early stopping holds out, when \code{fit}
is given no validation set.}
}
}
\section{Methods and results}{
Those of \code{\link{TreeModel}}, and:
\describe{
\item{\code{fit(X, y, sample_weight = NULL, validation = NULL)}}{\code{validation} is
\code{list(X, y)} or \code{list(X, y, sample_weight)}, for \code{history()} and early stopping. When
the fit has a formula, it may be a data frame.}
\item{\code{predict(X, ntrees = NULL)}, \code{predict_proba(X, ntrees = NULL)}}{Predictions from the
first \code{ntrees} rounds, or from all.}
\item{\code{predict_raw(X, ntrees = NULL)}}{The raw scores, which SHAP values add up to: the
log-odds of the second of \code{classes}, a column for each of more classes, the log of the rate for
the Poisson loss, and else the predictions.}
\item{\code{history()}}{A data frame of the mean \code{training} loss, and \code{validation} loss if
any, after each \code{round} from 0.}
\item{\code{plot_history(main = NULL)}}{Draws it, with a line at the last round that is kept.}
\item{\code{rounds}}{The rounds that the model has, which early stopping can make fewer than
\code{ntrees}.}
}
}
\examples{
days <- airquality[!is.na(airquality$Ozone), ]
model <- GradientBoosting$new(500, min_samples_leaf = 5, early_stopping_rounds = 10)
model$fit(Ozone ~ ., days[days$Day <= 22, ], validation = days[days$Day > 22, ])
model$rounds
model$plot_history()
model$explain(head(days))$values
}
\keyword{tree}
