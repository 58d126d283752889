\name{accuracy_score}
\alias{mse}
\alias{rmse}
\alias{r2_score}
\alias{accuracy_score}
\alias{macro_precision}
\alias{macro_recall}
\alias{macro_f1}
\alias{precision_score}
\alias{recall_score}
\alias{f1_score}
\title{Score Predictions}
\description{
Mean squared error and R squared for regression. Accuracy, precision, recall and F1 for
classification.
}
\usage{
mse(y_true, y_pred)
rmse(y_true, y_pred, ...)
r2_score(y_true, y_pred, sample_weight = NULL)
accuracy_score(y_true, y_pred, sample_weight = NULL)
macro_precision(y_true, y_pred)
macro_recall(y_true, y_pred)
macro_f1(y_true, y_pred)
precision_score(y_true, y_pred, positive = NULL)
recall_score(y_true, y_pred, positive = NULL)
f1_score(y_true, y_pred, positive = NULL)
}
\arguments{
\item{\dots}{With further arguments, the call goes to \code{yardstick::rmse}, which takes a data
frame. So tidymodels code works whichever package is attached last.}
\item{y_true, y_pred}{Vectors of one length, without missing values.}
\item{sample_weight}{A weight for each row. A row of weight 0 is left out.}
\item{positive}{The class to score. The default is the later of two, in a factor's order or else
sorted. It must be given for more classes. A label that is not among two or more classes, nor a
level of a factor, is an error.}
}
\details{
The scores of classes refuse predictions with fractions when \code{y_true} has none.
A zero denominator gives 0. The macro scores are means over the classes in either argument. For a
constant \code{y_true}, \code{r2_score} is 1 if the prediction is exact, and otherwise 0.
}
\value{
A number.
}
\examples{
rmse(c(1, 2), c(1, 4))
recall_score(c("no", "yes", "yes"), c("no", "no", "yes"))
}
