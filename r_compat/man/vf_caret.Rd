\name{vf_caret}
\alias{vf_caret}
\title{A Method for caret's train()}
\description{
Gives \code{\link{vf_tree}}, \code{vf_forest}, \code{vf_boost} or \code{vf_additive} in the form that
caret's \code{train} takes as its \code{method}, for classification and regression.
}
\usage{
vf_caret(model = "boost")
}
\arguments{
\item{model}{One of \code{"tree"}, \code{"forest"}, \code{"boost"} and \code{"additive"}.}
}
\details{
\tabular{lll}{
\strong{Model} \tab \strong{Columns of \code{tuneGrid}} \tab \strong{Default grid} \cr
\code{"tree"} \tab \code{max_depth}, \code{min_samples_leaf} \tab leaves from 3 rows to a tenth of them \cr
\code{"forest"} \tab \code{mtry}, \code{min_samples_leaf} \tab the default \code{mtry}, fewer and more \cr
\code{"boost"} \tab \code{ntrees}, \code{max_depth}, \code{learning_rate} \tab all \code{"auto"} \cr
\code{"additive"} \tab \code{pairs} \tab \code{"auto"}
}
Each default grid includes the default model. Boosters and additive models choose their own
settings, so their grid has one row whatever \code{tuneLength} is. With
\code{trainControl(search = "random")}, \code{tuneLength} candidates are drawn for any model.

In any column of a grid, \code{"auto"} leaves the parameter unset. An \code{mtry} above the number of
columns means all of them. \code{train} passes its other arguments on to the model, as in
\code{ntrees = 200} for a forest, and refuses one for which the grid has a number. It keeps
\code{metric} for itself. \code{groups} and \code{time} must be names of columns, and do not affect
caret's own resamples. Case weights and \code{\link{set.seed}} apply.

With a formula, caret turns each factor into indicator columns and refuses missing values, unless
both \code{train} and \code{predict} get \code{na.action = na.pass}. With \code{x} and \code{y}, factors,
text, dates and missing values reach the model as they are, which is usually better.

Of two classes, \code{monotonic_cst} constrains the probability of the second, though caret's
summaries take the first as the event. A forest supports \code{trainControl(method = "oob")}.
\code{varImp} gives the model's \code{importance()}, and passes its other arguments to it.
}
\value{A list that describes the model to caret. The \code{finalModel} of the result of \code{train}
is a model as \code{\link{vf_tree}} and its like return it.}
\seealso{\link{mlr3-learners}, \link{parsnip-engine}}
\examples{
vf_caret("forest")$grid(iris[1:4], iris$Species, len = 3)
\donttest{
if (requireNamespace("caret", quietly = TRUE)) {
  caret::train(iris[1:4], iris$Species, method = vf_caret("forest"), ntrees = 100,
    trControl = caret::trainControl("cv", 3))
}
}
}
\keyword{tree}
