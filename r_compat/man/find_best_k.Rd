\name{find_best_k}
\alias{find_best_k}
\title{Choose the Number of Neighbours}
\description{
Scores \code{\link{KNN}} for each \code{k} on \code{train_test_split(X, y, 0.2, 42)}, from one
search for neighbours.
}
\usage{
find_best_k(X, y, k_values = seq(1, 15, 2), n_jobs = NULL)
}
\arguments{
\item{X}{A numeric table.}
\item{y}{Labels of any type.}
\item{k_values}{The candidates. Those above the number of training rows are skipped.}
\item{n_jobs}{Threads, as for \code{KNN}.}
}
\value{
The first of \code{k_values} with the best accuracy.
}
\examples{
find_best_k(iris[1:2], iris$Species)
}
