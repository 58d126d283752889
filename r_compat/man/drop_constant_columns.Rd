\name{drop_constant_columns}
\alias{drop_constant_columns}
\title{Drop Columns That Do Not Vary}
\description{
Keeps the columns whose variance is above \code{eps}, or that have more than one label.
}
\usage{
drop_constant_columns(X, eps = 1e-12)
}
\arguments{
\item{X}{A data frame or matrix. Missing values are ignored.}
\item{eps}{The greatest variance of a constant column.}
}
\value{
A list of \code{X} with those columns, and their positions \code{keep}.
}
\examples{
drop_constant_columns(data.frame(a = 1, b = c(1, NA, 3)))
}
