\name{fitted.TreeModel}
\alias{fitted.TreeModel}
\alias{residuals.TreeModel}
\alias{nobs.TreeModel}
\alias{formula.TreeModel}
\alias{getCall.TreeModel}
\alias{model.frame.TreeModel}
\alias{update.TreeModel}
\title{The Training Rows and the Call of a Tree Model}
\description{R's generics, for a model from \code{\link{vf_tree}}, \code{vf_forest} or \code{vf_boost}.}
\usage{
\method{fitted}{TreeModel}(object, ...)

\method{residuals}{TreeModel}(object, ...)

\method{nobs}{TreeModel}(object, ...)

\method{formula}{TreeModel}(x, ...)

\method{getCall}{TreeModel}(x, ...)

\method{model.frame}{TreeModel}(formula, data = NULL, subset = NULL,
  na.action = NULL, ...)

\method{update}{TreeModel}(object, formula, ..., evaluate = TRUE)
}
\arguments{
\item{object, x}{A fitted model.}
\item{formula}{For \code{update}, changes to the formula, in which \code{.} is the old side. For
\code{model.frame}, the model.}
\item{\dots}{For \code{update}, arguments to change or add. \code{NULL} is a value, as in
\code{max_depth = NULL}. The others use none.}
\item{data, subset, na.action}{Other rows for \code{model.frame}, chosen as in \code{\link{vf_tree}}.}
\item{evaluate}{\code{FALSE} returns the new call, in place of the new model.}
}
\value{
\code{fitted} gives the predictions for the training rows, which for a forest are out of bag.
\code{residuals} gives the response less those, or for classes 1 where they are wrong and 0 where they
are right. A survival model has none. Both have \code{NA} for the rows that \code{na.exclude} left out.

\code{nobs} counts the rows of positive weight. \code{formula} has \code{.} written out.
Without \code{data}, \code{model.frame} gives the training rows, in the session that made the model.
 \code{update} fits a new model.
}
\section{Pruning}{
\code{tree$prune(alpha)} returns a new tree. So does the generic \code{prune} of \pkg{rpart} or of
\pkg{generics}, which takes one of \code{cp} (rpart's share of the root's error), \code{alpha} and
\code{leaves} (the most that may remain). A tree keeps the nodes that it lost, so the result may be
larger.
}
\section{Other packages}{
Every tree model works with these.
\describe{
\item{\pkg{broom}}{\code{tidy} gives each \code{term}'s \code{importance}, and takes the arguments of
the model's \code{importance}. \code{glance} gives its size, and its cross-validated or out-of-bag
error. \code{augment} adds \code{.fitted}, and \code{.resid} or a \code{.probability_} for each class,
to \code{newdata} or to the training rows, which it takes from \code{data} if that is given.}
\item{\pkg{vip}}{\code{vi} and \code{vip} give \code{importance()}, with its kind as \code{type}.}
\item{\pkg{DALEX}}{\code{explain} needs no \code{predict_function}. Of two classes it explains the
probability of the second.}
}
}
\examples{
tree <- vf_tree(mpg ~ ., mtcars)
summary(residuals(tree))
update(tree, log(.) ~ . - wt, max_depth = 2)
}
\keyword{tree}
