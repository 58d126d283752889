\name{plot.TreeModel}
\alias{plot.TreeModel}
\title{Plot a Tree Model}
\description{
Draws a tree, or a chart of what a model has learned, on the current device. The pictures are those of
the Python package, and their first eight colours are safe for colour-blind readers.
}
\usage{
\method{plot}{TreeModel}(x, ..., type = NULL)
}
\arguments{
\item{x}{A fitted model.}
\item{\dots}{The arguments of the plot. Each also takes a title, \code{main}.}
\item{type}{One of the names below. The default is \code{"tree"}, or \code{"importance"} for a model
from \code{\link{vf_forest}} or \code{vf_boost}, or \code{"terms"} for an \code{\link{AdditiveBoosting}}.}
}
\details{
Each plot is also a method of the model.
\describe{
\item{\code{"tree"}, \code{plot(max_depth = "auto", tree = 0, digits = NULL, layout = "auto")}}{One tree. A
\code{max_depth} of \code{"auto"} is as deep as 32 leaves allow, up to depth 8. The text is the
largest that fits the device. \code{digits} is as in \code{rules}. The \code{layout} \code{"sideways"} has
the root on the left and a table of the leaves, and \code{"top_down"} has it at the top. \code{"indented"}
is an outline, for a narrow column. \code{"auto"} is sideways, and indents if room is short.}
\item{\code{"cv"}, \code{plot_cv()}}{A tree's cross-validated error by its leaves, with a band of one
standard error.}
\item{\code{"importance"}, \code{plot_importance(kind, X, y, top = 20)}}{The \code{top} columns by
\code{importance}, which gets any further arguments. Permutations have whiskers of one standard error.}
\item{\code{"dependence"}, \code{plot_dependence(X, columns, points, output)}}{The
\code{partial_dependence} on one or two columns. \code{output} picks a class, a quantile or a column of
the response.}
\item{\code{"survival"}, \code{plot_survival(X, times, offset)}}{Each row's survival curve. Up to 12
have a legend of their row names. Of more, a single tree draws one curve for each of up to 12 leaves, and
otherwise the curves are coloured by their quarter of the risks. \code{labels} without names has a label
for each row, and rows with the same label share a colour.}
\item{\code{"history"}, \code{plot_history()}}{A booster's losses by round.}
\item{\code{"terms"}, \code{plot_terms(terms = NULL, top = 12, output = NULL)}}{An additive model's
\code{terms} by name, or else the \code{top} ones by mean absolute contribution. A number is a step line
and categories are dots, on one scale, each with its spread over the folds and its rows. A pair is a heat
map, which is grey where a cell has no rows. \code{output} picks a class or a quantile where each has a
score, by default the first.}
}
For dependence and survival, \code{X} defaults to the training rows of a model that
\code{\link{vf_tree}}, \code{vf_forest} or \code{vf_boost} made in this session.
}
\section{Colours, text size and labels}{
Every plot takes the first three of these.
\describe{
\item{\code{colors}}{Colours in the order of the classes or curves, or some of them by name. A tree of
numbers takes one, and a heat map the steps of its scale.}
\item{\code{font_size}}{The size of the text, in points. A tree that does not fit at that size is refused.}
\item{\code{labels}}{A named vector of new names for columns, classes, categories (\code{"column=category"}
for one column's) and the plot's own words, such as \code{"all rows"}. They are drawn as plain text.}
\item{\code{time_unit}}{For a tree or survival curves, the unit of survival times, such as \code{"days"}.
The default is that of a \code{difftime} in the fit.}
}
}
\value{The model, invisibly.}
\examples{
tree <- vf_tree(Species ~ ., iris)
plot(tree, main = "Iris")
plot(tree, layout = "top_down", labels = c(Petal.Length = "Length"), colors = c(setosa = "grey"))
plot(tree, type = "cv")

forest <- vf_forest(Ozone ~ ., airquality, ntrees = 100)
plot(forest)
plot(forest, type = "dependence", columns = c("Temp", "Wind"))
}
\keyword{tree}
