\name{DecisionTree}
\alias{DecisionTree}
\alias{DecisionTree-class}
\title{An Exact CART Tree}
\description{
A decision tree for classification, regression or survival. Its search tries every possible threshold of every
column. The same values and parameters give the same bytes in R and in Python, at any thread count
and in any order of the rows.
\preformatted{DecisionTree$new(max_depth = 5, mode = "auto", criterion = NULL,
  min_samples_split = 2, min_samples_leaf = 1, min_impurity_decrease = 0,
  max_leaf_nodes = NULL, ccp_alpha = 0, quantile = NULL, class_weight = NULL,
  monotonic_cst = NULL, threshold = "midpoint", seed = 42, n_jobs = NULL,
  min_weight_fraction_leaf = 0, mtry = NULL, splitter = "best",
  derive = "auto", surrogates = 0, cost = NULL, folds = 10)}
}
\section{Parameters}{
Each is a field, which may be changed before the next \code{fit}. \code{fit} checks them.
\describe{
\item{\code{max_depth}}{The maximum depth of a leaf. \code{NULL} or \code{Inf} is
unlimited, and 0 is a single leaf.}
\item{\code{mode}}{\code{"classification"}, \code{"regression"}, or \code{"auto"}, which takes a
numeric \code{y} for regression.}
\item{\code{criterion}}{\code{"gini"} (the default) or \code{"entropy"} for classification.
\code{"squared_error"} (the default), \code{"absolute_error"}, \code{"quantile"} or
\code{"poisson"} for regression. \code{"log_rank"} for survival. The splitters
\code{"lookahead"} and \code{"optimal"} also take \code{"misclassification"}.}
\item{\code{min_samples_split}}{The minimum number of rows that a node needs to be split.}
\item{\code{min_samples_leaf}}{The minimum number of rows in a leaf.}
\item{\code{min_impurity_decrease}}{A split must lower the mean training loss by at least this
much.}
\item{\code{max_leaf_nodes}}{The maximum number of leaves. The tree then grows best-first.}
\item{\code{ccp_alpha}}{The cost of a leaf in pruning. \code{"cv_min"} chooses the one with the least
error in cross-validation, and \code{"cv"} the largest within one standard error of that.}
\item{\code{quantile}}{The quantile to predict. Giving it chooses \code{criterion = "quantile"},
which otherwise predicts the median. With another criterion it is an error.}
\item{\code{class_weight}}{\code{"balanced"}, or weights named by label. Unnamed weights follow
the field \code{classes}, which is in the order of a factor's levels.}
\item{\code{monotonic_cst}}{Monotonic constraints: 1 (increasing), -1 (decreasing) or 0 (none).
Name them by column, or give one for each column. With
two classes it constrains the probability of the second of \code{classes}: a factor's later level,
as in \code{\link[stats]{glm}}.}
\item{\code{threshold}}{\code{"midpoint"} between neighbouring values, or the \code{"observed"}
value on the left.}
\item{\code{seed}}{Seeds cross-validation folds, \code{mtry} and random thresholds. \code{NULL}
draws one from R's generator, so that \code{\link{set.seed}} applies. Nothing else touches R's
random state.}
\item{\code{n_jobs}}{Threads; \code{-1} is every core. \code{NULL} is the option
\code{vectorforge.n_jobs}, or at most 2 if that is unset.}
\item{\code{min_weight_fraction_leaf}}{The minimum share of the total weight in a leaf.}
\item{\code{mtry}}{The number of columns sampled at each node, or below 1 their share. \code{NULL} is all of them.}
\item{\code{splitter}}{\code{"best"}, or \code{"random"} to try one random threshold for each
numeric column. \code{"lookahead"} chooses each split by the subtree that it leads to.
\code{"optimal"} finds the tree of least training loss within \code{max_depth},
\code{min_samples_leaf} and \code{ccp_alpha}, and suits a depth of up to 3 or 4.}
\item{\code{derive}}{Whether to also split on the calendar parts of dates and on the words of text,
which \code{features()} lists. \code{"auto"} does not.}
\item{\code{surrogates}}{How many surrogate splits a node keeps, for rows that lack its column.}
\item{\code{cost}}{A matrix with a row for each actual class and a column for each predicted one,
named by the classes or else in the order of \code{classes}. The prediction is the class of least
expected cost, and pruning follows it.}
\item{\code{folds}}{The number of folds in cross-validated pruning.}
}
}
\section{Methods and results}{
Those of \code{\link{TreeModel}}, and:
\describe{
\item{\code{surrogate_splits()}}{A data frame of each \code{node}'s surrogate splits, in the order in
which a row tries them. Values up to the \code{threshold} go to the side \code{below}, and
\code{categories} go left. \code{agreement} and \code{adjusted} are as in \pkg{rpart}.}
\item{\code{pruning_path()}}{A data frame of the subtrees of the fully grown tree, one weakest link
at a time: the alpha from which each is best (\code{ccp_alphas}), its mean training loss
(\code{impurities}) and its \code{leaves}.}
\item{\code{prune(alpha)}}{A new model: the one that a fit with \code{ccp_alpha = alpha} gives. This
one is unchanged. A pruned tree keeps the nodes that it lost, so \code{alpha} may be lower than its
own.}
\item{\code{cv_table}}{After cross-validation, the path with each subtree's
\code{error} and \code{standard_error}, and the row that was \code{chosen}. Otherwise \code{NULL}.
The error is the mean \code{cost}, or without one half the Brier score summed over the classes. For
survival it is 1 less the concordance, and else the tree's loss. \code{plot_cv()} draws it.}
}
}
\seealso{\code{\link{vf_tree}}, \code{\link{RandomForest}}, \code{\link{load_model}}}
\examples{
tree <- DecisionTree$new(max_depth = 3)
tree$fit(iris[1:4], iris$Species)
tree$predict(iris[c(1, 51, 101), ])

pruned <- DecisionTree$new(max_depth = NULL, ccp_alpha = "cv")$fit(mpg ~ ., mtcars)
subset(pruned$cv_table, chosen)
cat(pruned$rules())
}
\keyword{tree}
