\name{as.party.DecisionTree}
\alias{as.party.DecisionTree}
\title{Convert a Tree for partykit}
\description{
\code{partykit::as.party(tree, data)} makes a \code{\link{DecisionTree}} into a \code{"simpleparty"}
with the same predictions, for missing values and unseen categories too. Its
nodes are numbered from 1.
}
\section{Arguments}{
\code{data} is a table with the model's columns, which gives the party their types. Text
becomes a factor. New times and durations may be in any zone or unit.

\code{y} and \code{sample_weight} are optional, and have a value for each row of \code{data}.
\code{partykit::as.constparty} needs a response, and computes each leaf's mean or class shares from
these two. Left out, \code{y} is the column of \code{data} that gives the tree's own leaf values, if
there is one. The tree's \code{class_weight} is applied to the weights.

A tree from \code{\link{vf_tree}} knows its rows, response and weights. In the session that made it, it
needs no \code{data}.
}
\examples{
if (requireNamespace("partykit", quietly = TRUE)) {
  tree <- DecisionTree$new(max_depth = 2)$fit(Species ~ ., iris)
  plot(partykit::as.party(tree, iris))
}
}
\keyword{tree}
