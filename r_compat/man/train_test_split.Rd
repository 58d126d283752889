\name{train_test_split}
\alias{train_test_split}
\title{Split Rows into Training and Test Parts}
\description{
Trains on the first \code{floor(n * (1 - test_size))} rows of \code{sample(n)}.
}
\usage{
train_test_split(X, y, test_size = 0.2, seed = NULL)
}
\arguments{
\item{X}{A data frame, matrix or vector.}
\item{y}{A value for each row.}
\item{test_size}{A share above 0 and below 1.}
\item{seed}{Picks the rows that \code{set.seed(seed)} would, here and in Python, and leaves R's
generator alone. \code{NULL} uses R's generator.}
}
\value{
A list of \code{X_train}, \code{X_test}, \code{y_train} and \code{y_test}, in their own types.
}
\examples{
split <- train_test_split(iris[1:4], iris$Species, seed = 42)
table(split$y_test)
}
