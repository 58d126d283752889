\name{vf_tree}
\alias{vf_tree}
\alias{vf_forest}
\alias{vf_boost}
\alias{vf_additive}
\title{Fit a Tree, a Forest or Boosted Trees from a Formula}
\description{
Each call returns a new model, with defaults that need no tuning. A numeric response is regression;
a factor, text or a logical is classification; and \code{Surv(time, event)} is survival. The seed
comes from R's generator, so \code{\link{set.seed}} applies.
}
\usage{
vf_tree(formula, data, weights, subset, na.action, ...,
  groups = NULL, time = NULL)

vf_forest(formula, data, weights, subset, na.action, ...,
  groups = NULL, time = NULL)

vf_additive(formula, data, weights, subset, na.action, ...,
  groups = NULL, time = NULL)

vf_boost(formula, data, weights, subset, na.action, ...,
  groups = NULL, time = NULL)
}
\arguments{
\item{formula}{The response and the predictors, as in \code{\link{lm}}.}
\item{data}{A data frame or a matrix. A variable that it lacks is looked for in the formula's
environment.}
\item{weights}{A weight for each row. It may name columns of \code{data}.}
\item{subset}{The rows to use: logicals, positions or row names. It may name columns of \code{data}.
Other names, here and in \code{weights}, are looked for where the argument was written.}
\item{na.action}{A function such as \code{\link{na.omit}} or \code{\link{na.exclude}}. By default,
only rows with a missing response are left out, since the trees handle missing predictors.}
\item{\dots}{The parameters of \code{\link{DecisionTree}}, \code{\link{RandomForest}} or
\code{\link{GradientBoosting}}, by their full names. \code{vf_boost} also takes a data frame of
\code{validation} rows, and \code{callbacks}.}
\item{groups}{A label for each row, when the model is for \link[=TreeModel]{new groups}. It is
evaluated in \code{data}, as \code{weights} is. A column that is given as \code{id} or \code{"id"}
is not a predictor, even under \code{.}. \code{cluster(id)} in the formula means the same.
\code{factor(id)} and \code{train$id} leave \code{id} out of \code{.} too.}
\item{time}{A time or a number for each row, when the model is for later rows. It is given as
\code{groups} is, but its column stays a predictor. A missing group or time in a row that has a
response is an error, whatever \code{na.action} is.}
}
\section{Defaults}{
\describe{
\item{\code{vf_tree}}{A tree of any depth with at least 3 rows in a leaf (15 for survival), pruned
to the least error in 10-fold cross-validation. Each split keeps 5 surrogates. The depth is 4 with
\code{splitter = "lookahead"}, and 3 with \code{"optimal"}.}
\item{\code{vf_forest}}{500 trees of any depth, with out-of-bag results. For survival a leaf has at
least 10 rows.}
\item{\code{vf_boost}}{Automatic boosting, which chooses its own settings.}
\item{\code{vf_additive}}{\code{\link{AdditiveBoosting}}, a model that can be shown whole.}
}
With an \code{offset()}, counts get the Poisson loss, and any other numbers need their loss named.
}
\section{Formulas}{
Terms such as \code{log(y)}, \code{factor(x)}, \code{I(a / b)}, \code{offset(log(exposure))} and
\code{cbind(a, b)} work. Trees find interactions by themselves, so \code{a * b} and \code{a:b} mean
\code{a + b}. Predictions are on the scale of the left side.

\code{.} leaves out the columns of the response and those after a minus, also when they are written as
\code{train$y} or \code{train[, "y"]}. \pkg{survival}'s \code{strata}, \code{tt}, \code{frailty},
\code{pspline} and \code{ridge} are refused.

A term keeps what it took from the training rows, so \code{poly(x, 2)}, \code{scale(x)} and
\code{I(x - mean(x))} are right on new rows. A term whose value depends on the rows beside it in
another way, such as \code{rank(x)} or \code{cut(x, 3)}, is refused.

The model's columns have the terms' labels, such as \code{"log(x)"}, and importance is of those.
Partial dependence also takes a variable, which every term then follows. The file that \code{save} writes
computes common terms such as \code{log(x)} and \code{factor(x)}, and \code{save} warns of any other.
}
\section{What the model keeps}{
\code{\link{saveRDS}} stores the trees, the call, the response, the weights, positions and fitted values of
the rows,
and the functions and constants that the formula uses. It stores no predictor, and nothing else of
the caller's environment. In the session that made it, the model also has its training rows.
}
\value{A fitted \code{\link{DecisionTree}}, \code{\link{RandomForest}} or
\code{\link{GradientBoosting}}. No \link[=fitted.TreeModel]{generic} changes it. Its own method
\code{fit} does, and drops the call and the fitted values.}
\seealso{\code{\link{predict.TreeModel}}, \code{\link{plot.TreeModel}},
\code{\link{fitted.TreeModel}}, \code{\link{TreeModel}}, \code{vignette("vectorforge")}}
\examples{
set.seed(1)
tree <- vf_tree(log(Ozone) ~ ., airquality)
tree
plot(tree)

vf_forest(Species ~ ., iris)

booster <- vf_boost(mpg ~ poly(wt, 2) + factor(cyl), mtcars, subset = gear < 5)
predict(booster, subset(mtcars, gear == 5))
}
\keyword{tree}
