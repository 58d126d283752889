\name{confusion_matrix}
\alias{confusion_matrix}
\alias{confusion_stats}
\alias{plot_confusion_matrix}
\title{Confusion Matrices}
\description{
Counts predictions by class, scores the counts, and draws them as an annotated heat map.
}
\usage{
confusion_matrix(y_true, y_pred)
confusion_stats(cm)
plot_confusion_matrix(cm, normalize = TRUE)
}
\arguments{
\item{y_true, y_pred}{Labels of one length, without missing values.}
\item{cm}{A square matrix of counts.}
\item{normalize}{Whether a cell shows its share of its row, or its count.}
}
\value{
\code{confusion_matrix} gives integers, with rows \code{Actual} and columns \code{Predicted}, in a
factor's order or else sorted. \code{confusion_stats} gives a list of \code{accuracy} and each
class's \code{precision}, \code{recall} and \code{f1}. \code{plot_confusion_matrix} returns the
numbers that it shows, invisibly.
}
\examples{
cm <- confusion_matrix(c("a", "b", "b"), c("a", "a", "b"))
confusion_stats(cm)
plot_confusion_matrix(cm)
}
