\name{AdditiveBoosting}
\alias{AdditiveBoosting}
\alias{AdditiveBoosting-class}
\title{A Model That Can Be Shown Whole}
\description{
A sum of one function for each column, and of a few functions of two columns. The fit cross-validates
itself, and stops when the held-out loss does.
\preformatted{AdditiveBoosting$new(pairs = "auto", mode = "auto", loss = NULL,
  quantile = NULL, tweedie_power = 1.5, monotonic_cst = NULL,
  class_weight = NULL, cost = NULL, learning_rate = 0.3, max_bins = 255,
  derive = "auto", seed = 42, n_jobs = NULL)}
}
\section{Parameters}{
Those that are not described here are as in \code{\link{DecisionTree}}.
\describe{
\item{\code{pairs}}{The most functions of two columns. \code{"auto"} takes those that stand out from
chance. A column with a monotonic constraint is in no pair.}
\item{\code{loss}}{\code{"squared_error"} (the default), \code{"absolute_error"}, \code{"huber"},
\code{"quantile"}, \code{"poisson"}, \code{"gamma"} or \code{"tweedie"} for numbers,
\code{"log_loss"} for classes, and \code{"cox"} for survival.}
\item{\code{tweedie_power}}{The power of the Tweedie loss.}
\item{\code{learning_rate}}{The share of its step that the term of highest gain takes in a round.}
\item{\code{max_bins}}{The most intervals of a numeric column.}
\item{\code{derive}}{Whether the calendar parts of dates and the words of text get terms too.
\code{"auto"} gives them none.}
}
}
\section{Methods and results}{
Those of \code{\link{TreeModel}}, and:
\describe{
\item{\code{predict_raw(X, offset = NULL)}}{The sum of each row's terms, plus any offset.}
\item{\code{terms()}}{The whole model as a data frame, with a row for the intercept and for each cell of
each \code{term}. A cell takes the \code{values} of its \code{feature}: numbers above \code{lower} and
up to \code{upper}, the \code{categories}, missing values if \code{missing}, and any other label if
\code{unseen}. A pair's second feature has the same columns, ending in 2. \code{contribution} is what
the cell adds to the raw score, \code{spread} its standard deviation over the folds, and \code{rows}
its distinct training rows.}
\item{\code{plot_terms(terms = NULL, top = 12, output = NULL)}}{Draws each term with its spread and its
rows, as \code{plot(model)} does. See \code{\link{plot.TreeModel}}.}
\item{\code{scorecard(points = 600, odds = 50, double = 20, good = NULL)}}{For two classes, a new model
of whole points for a few intervals of each column, without the pairs. The class \code{good}, by default
the commoner one, has those \code{odds} at those \code{points}, and \code{double} more double them.
\code{good} is needed if one class has more rows and the other more weight. The odds leave out any
\code{class_weight}. The card's \code{reasons} are the columns that lose most points. Its
predictions and exports are the points. Printing it shows the card, and what the intervals and the
rounding cost on held-out rows.}
}
}
\seealso{\code{\link{vf_additive}}}
\examples{
model <- vf_additive(Ozone ~ ., airquality, monotonic_cst = c(Temp = 1))
subset(model$terms(), term == "Temp", c(values, contribution, rows))
plot(model)

vf_additive(factor(case) ~ spontaneous + induced + parity, infert)$scorecard()
}
\keyword{tree}
