\name{GradientBoosting}
\alias{GradientBoosting}
\alias{GradientBoosting-class}
\title{Gradient-Boosted Trees}
\description{
Gradient boosting with Newton steps, for classification, regression, survival or ranking.
With no arguments, the fit cross-validates a few settings, and averages the boosters that do best
into one model. Printing it says what was chosen. It chooses each argument that is left at
\code{"auto"}, and keeps any that is given.
\preformatted{GradientBoosting$new(ntrees = "auto", max_depth = "auto",
  learning_rate = "auto", mode = "auto", loss = NULL, max_bins = 255,
  max_leaf_nodes = NULL, min_samples_leaf = "auto", l2_regularization = "auto",
  max_samples = "auto", mtry = "auto", quantile = NULL, class_weight = NULL,
  monotonic_cst = NULL, early_stopping_rounds = NULL, validation_fraction = 0.1,
  seed = 42, n_jobs = NULL, intervals = FALSE, tweedie_power = 1.5,
  metric = NULL, interaction_cst = NULL, warm_start = FALSE,
  derive = "auto", cost = NULL)}
}
\section{Parameters}{
Those that are not described here are as in \code{\link{DecisionTree}}.
\describe{
\item{\code{ntrees}}{A number gives one plain booster of at most that many rounds. \code{"auto"} then
means a depth of 6, a rate of 0.1, leaves of 20 rows (a quarter of under 80), no penalty, and all rows and columns. With more
than two classes or several quantiles, a round grows one tree for each.}
\item{\code{learning_rate}}{The factor that scales each tree's leaf values.}
\item{\code{loss}}{\code{"squared_error"} (the default), \code{"absolute_error"}, \code{"huber"},
\code{"quantile"}, \code{"poisson"}, \code{"gamma"} or \code{"tweedie"} for regression,
\code{"log_loss"} for classification, and \code{"cox"} for survival. \code{"lambdarank"} ranks the rows
of each of the \code{groups}, by a \code{y} of grades from 0 to 31. It may also be a function; see below.}
\item{\code{quantile}}{The quantile to predict, or several, whose predictions never cross. Giving it
chooses \code{loss = "quantile"}, which
otherwise predicts the median. With another loss it is an error.}
\item{\code{max_bins}}{The maximum number of histogram bins for a numeric column, up to 255.
\code{NULL} tries every possible threshold.}
\item{\code{l2_regularization}}{Added to a leaf's hessian sum, which shrinks the leaf's value.}
\item{\code{max_samples}}{The rows sampled in each round, without replacement: a fraction if it is
at most 1, and otherwise a count.}
\item{\code{early_stopping_rounds}}{Stops after that many rounds without a lower validation loss,
and keeps the rounds up to the best.}
\item{\code{validation_fraction}}{The share of rows that one booster holds out for early stopping,
when \code{fit} is given no validation set.}
\item{\code{intervals}}{Whether to calibrate \code{predict_interval}. For regression only.}
\item{\code{tweedie_power}}{For the Tweedie loss, the power of the mean that the variance grows as,
from 1 (Poisson) to 2 (Gamma).}
\item{\code{metric}}{\code{"auc"}, \code{"average_precision"} or \code{"accuracy"} for classes,
\code{"rmse"}, \code{"mae"} or \code{"ndcg"} for numbers, or a function. Early stopping then watches it in place of the loss, and \code{history()} has it too.}
\item{\code{interaction_cst}}{A list of groups of columns, by name or by position. Each path of a tree
keeps to one group, and the columns that none lists make one more.}
\item{\code{derive}}{Whether to also split on the calendar parts of dates and on the words of text,
and in an automatic fit on pairs of columns. \code{features()} lists them. \code{"auto"} does if
\code{ntrees} is. Calendar parts are those of UTC.}
\item{\code{cost}}{As in \code{\link{DecisionTree}}. It changes only the class that is predicted.}
\item{\code{warm_start}}{Whether \code{fit} keeps the existing rounds, and adds more until there are
\code{ntrees}, on the same rows or on new ones.}
}
}
\section{Your own functions}{
\describe{
\item{\code{loss = function(y, raw)}}{Gets all rows once a round, and returns a list of their gradients
and their hessians. The fit applies the weights, and \code{predict} gives the raw score.}
\item{\code{metric = function(y, prediction)}}{Returns a number, where lower is better. Classes get
probabilities.}
\item{\code{fit(callbacks = list(function(state)))}}{Each is called after a round with that row of
\code{history()}, as in \code{state$round}. \code{TRUE} stops the fit and keeps the rounds so far.}
}
A wrong length, a \code{NaN} or a negative hessian is an error that names the round. After any error,
the previous model is left. A saved model needs none of the functions.
}
\section{Methods and results}{
Those of \code{\link{TreeModel}}, and:
\describe{
\item{\code{fit(X, y, sample_weight = NULL, validation = NULL, offset = NULL, groups = NULL, time = NULL, callbacks = NULL)}}{
\code{\link{TreeModel}} describes \code{groups} and \code{time}. \code{offset} is
a known part of each row's \code{predict_raw}, which every prediction then needs too. With one, counts get
the Poisson loss, and other numbers need their \code{loss} named. \code{validation} is
\code{list(X, y)}, with any \code{sample_weight}, \code{offset} and \code{groups} after those, for \code{history()} and early stopping. When
the fit has a formula, it may be a data frame. An automatic fit makes its choices on these rows, in
place of cross-validating. Its choices, early stopping and intervals leave out copies of training rows.}
\item{\code{predict(X, ntrees = NULL)}, \code{predict_proba(X, ntrees = NULL)}}{Predictions from the
first \code{ntrees} rounds, or from all. Several quantiles give a matrix, with a column for each.}
\item{\code{predict_interval(X, coverage = 0.9)}}{A matrix of \code{lower} and \code{upper} bounds,
which hold \code{y} in that share of new rows. They are calibrated on rows that the trees did not see,
and are wider where the errors are larger. Needs \code{intervals = TRUE}.}
\item{\code{predict_raw(X, ntrees = NULL)}}{The raw scores, which SHAP values add up to: the
log-odds of the second of \code{classes}, a column for each of more classes, the log of the prediction for
the Poisson, Gamma, Tweedie and Cox losses, and else the predictions.}
\item{\code{history()}}{A data frame of the mean \code{training} loss, and \code{validation} loss if
any, after each \code{round} from 0.}
\item{\code{plot_history(main = NULL)}}{Draws it, with a line at the last round that is kept.}
\item{\code{chosen_params}}{A named list of what an automatic fit chose.}
\item{\code{rounds}}{The rounds that the model has, which the fit chose unless it ran all
\code{ntrees}.}
}
}
\examples{
days <- airquality[!is.na(airquality$Ozone), ]
model <- GradientBoosting$new(intervals = TRUE)$fit(Ozone ~ ., days)
model
model$predict_interval(head(days))

model <- GradientBoosting$new(500, min_samples_leaf = 5, early_stopping_rounds = 10)
model$fit(Ozone ~ ., days[days$Day <= 22, ], validation = days[days$Day > 22, ])
model$rounds
model$plot_history()
model$explain(head(days))$values
}
\keyword{tree}
