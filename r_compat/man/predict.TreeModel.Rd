\name{predict.TreeModel}
\alias{predict.TreeModel}
\alias{summary.TreeModel}
\alias{print.summary.TreeModel}
\title{Predict from and Summarise a Tree Model}
\description{R's generics, for every \code{\link{TreeModel}}.}
\usage{
\method{predict}{TreeModel}(object, newdata, type = "response",
  quantiles = c(0.05, 0.5, 0.95), ntrees = NULL, coverage = 0.9, ...,
  offset = NULL, times = NULL)

\method{summary}{TreeModel}(object, max_depth = 3, ...)
}
\arguments{
\item{object}{A fitted model.}
\item{newdata}{A table with the model's columns. Without it, a model from \code{\link{vf_tree}},
\code{vf_forest} or \code{vf_boost} predicts its training rows. A forest's responses, probabilities and survival curves
are then out of bag, and its other results but leaves are refused. After \code{readRDS}, only the responses and those probabilities remain.}
\item{type}{\code{"response"} for numbers or classes, \code{"class"} for classes only, \code{"prob"}
for class probabilities, \code{"raw"} for the values that \code{explain}'s SHAP values add up to
(the scores of gradient boosting, and else numbers or probabilities, in the order of \code{classes}),
\code{"leaf"} for node numbers, \code{"survival"} for the curves of a survival model,
\code{"interval"} for a model that was fitted with
\code{intervals = TRUE}, or \code{"quantiles"} for a
\code{\link{RandomForest}} that was fitted with \code{keep_targets = TRUE}.}
\item{quantiles}{The probabilities for \code{type = "quantiles"}.}
\item{ntrees}{How many of the first rounds or trees predict. \code{NULL} is all of them.}
\item{coverage}{The share of rows that \code{type = "interval"} should hold.}
\item{offset}{For a model that was fitted with one: a number for each row, or one for all. An
\code{offset()} in the formula is taken from \code{newdata}, unless this is given.}
\item{times}{The times for \code{type = "survival"}.}
\item{max_depth}{How deep the rules of a single tree are shown.}
\item{...}{\code{predict} refuses further arguments, and \code{summary} ignores them.}
}
\value{
\code{predict} returns a vector or a matrix, with a value or a row for each row of \code{newdata}.
\code{summary} returns a list of the model's \code{description}, its sorted \code{importance} and a
single tree's \code{rules}.
}
\examples{
tree <- DecisionTree$new(max_depth = 3)$fit(Species ~ ., iris)
predict(tree, iris[c(1, 51, 101), ], type = "prob")
summary(tree)
}
\keyword{tree}
