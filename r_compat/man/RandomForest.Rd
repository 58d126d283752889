\name{RandomForest}
\alias{RandomForest}
\alias{vectorforge_RandomForest-class}
\title{A Random Forest of Exact Trees}
\description{
A random forest for classification or regression. Tree number i depends only on the data, the
parameters, the seed and i. A long fit shows a progress bar in an interactive session.
\preformatted{RandomForest$new(ntrees = 50, max_depth = 6, mtry = NULL,
  mode = NULL, criterion = NULL, min_samples_split = 2,
  min_samples_leaf = 1, min_impurity_decrease = 0, max_leaf_nodes = NULL,
  ccp_alpha = 0, quantile = NULL, class_weight = NULL, monotonic_cst = NULL,
  threshold = "midpoint", seed = 42, n_jobs = NULL,
  min_weight_fraction_leaf = 0, splitter = "best", bootstrap = TRUE,
  max_samples = NULL, oob_score = FALSE, oob_importance = FALSE,
  keep_targets = FALSE, warm_start = FALSE, intervals = FALSE,
  derive = "auto", cost = NULL)}
}
\section{Parameters}{
Those that are not described here are as in \code{\link{DecisionTree}}.
\describe{
\item{\code{ntrees}}{The number of trees.}
\item{\code{mtry}}{The number of columns sampled at each node, or below 1 their share.
\code{NULL} is the square root of
their number for classification and survival, and a third of it for regression, but at least 3. A node that finds
no split samples more columns.}
\item{\code{mode}}{\code{"classification"}, \code{"regression"}, or \code{"auto"}, which takes a
numeric \code{y} for regression. \code{NULL} takes text, factors and logicals for classes, and so
too at most 10 whole numbers, or up to 100 consecutive ones with five rows each on average. Any other
\code{y} is then an error.}
\item{\code{bootstrap}}{Whether rows are drawn with replacement.}
\item{\code{max_samples}}{The rows drawn for each tree: a fraction if it is at most 1, and
otherwise a count.}
\item{\code{oob_score}}{Whether to compute \code{oob_result} and \code{oob_prediction}.}
\item{\code{oob_importance}}{Whether to compute \code{importance("permutation")}.}
\item{\code{keep_targets}}{Whether to store what \code{predict_quantiles} needs: each training row's
target, and its leaf in each tree.}
\item{\code{warm_start}}{Whether \code{fit} keeps the existing trees, and adds trees until there
are \code{ntrees}. With \code{seed = NULL} it keeps their seed too.}
\item{\code{intervals}}{Whether to calibrate \code{predict_interval}. For regression only.}
}
}
\section{Methods and results}{
Those of \code{\link{TreeModel}}, and:
\describe{
\item{\code{predict_quantiles(X, quantiles)}}{A matrix of quantiles of \code{y}, with a column for
each. They are calibrated on the out-of-bag rows, if the trees leave any out. Needs
\code{keep_targets = TRUE}.}
\item{\code{predict_interval(X, coverage = 0.9)}}{A matrix of \code{lower} and \code{upper} bounds,
which hold \code{y} in that share of new rows. They are calibrated on rows that the trees did not see,
and are wider where the errors are larger. Needs \code{intervals = TRUE}.}
\item{\code{oob_survival(X = NULL, times)}}{As \code{predict_survival} for the training rows, from the
trees that did not see each; \code{NA} for a row that every tree drew. \code{X} must be those rows in
their order, which a model from \code{\link{vf_forest}} has by default. Needs \code{oob_score = TRUE}.}
\item{\code{oob_result}}{Out-of-bag accuracy or R squared, weighted by the sample and class weights.
\code{NULL} unless the fit had \code{oob_score = TRUE}.}
\item{\code{oob_prediction}}{Each training row's number or class probabilities, from the trees that
did not see it; \code{NA} for a row that every tree drew. \code{NULL} unless the fit had
\code{oob_score = TRUE}.}
}
}
\examples{
forest <- RandomForest$new(ntrees = 100, oob_score = TRUE)$fit(Species ~ ., iris)
forest$oob_result
forest$predict_proba(iris[c(1, 71, 150), ])

days <- airquality[!is.na(airquality$Ozone), ]
forest <- RandomForest$new(mode = "regression", keep_targets = TRUE, intervals = TRUE)
forest$fit(Ozone ~ ., days)
forest$predict_quantiles(head(days), c(0.25, 0.5, 0.75))
forest$predict_interval(head(days))
}
\keyword{tree}
