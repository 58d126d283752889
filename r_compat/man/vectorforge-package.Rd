\name{vectorforge-package}
\alias{vectorforge-package}
\alias{vectorforge}
\docType{package}
\title{Exact Decision Trees, Identical in R and Python}
\description{
\code{\link{vf_tree}}, \code{\link{vf_forest}} and \code{\link{vf_boost}} learn from tables with numbers,
factors, text, dates and missing values. Their models' methods are under \code{\link{TreeModel}}.

One compiled core serves this package and the Python package \code{vectorforge_py}. The same values
and parameters give the same model, bit for bit, in both and at any number of threads, and
\code{\link{load_model}} opens a file that either wrote. This package does not need Python.
}
\section{Options}{
\describe{
\item{\code{vectorforge.n_jobs}}{The threads for a model whose \code{n_jobs} is \code{NULL}.
\code{-1} is every core. Unset, it is at most 2. Both keep within a container's CPU quota, and within
\env{OMP_NUM_THREADS} as it was when the package was loaded.}
}
}
\examples{
vf_tree(Species ~ ., iris)
}
\keyword{package}
