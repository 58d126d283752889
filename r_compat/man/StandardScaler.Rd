\name{StandardScaler}
\alias{StandardScaler}
\alias{MinMaxScaler}
\alias{StandardScaler-class}
\alias{MinMaxScaler-class}
\title{Scale Columns}
\description{
\code{StandardScaler} gives each column a mean of 0 and a standard deviation of 1.
\code{MinMaxScaler} maps its range to 0..1, and a constant column to 0.
}
\details{
A missing cell stays missing. Text and infinite values are errors. Named columns are matched by
name, and \code{n_features} and \code{feature_names} show those of the fit.
}
\section{Methods}{
\describe{
\item{\code{StandardScaler$new(mean = NULL, sd = NULL)}}{With both, the scaler needs no fit.}
\item{\code{MinMaxScaler$new()}}{Has no parameters.}
\item{\code{fit(X, y = NULL)}}{Learns from a data frame, matrix or vector, and ignores \code{y}.}
\item{\code{transform(X)}}{A matrix, with column names if the columns of the fit had any.}
\item{\code{fit_transform(X, y = NULL)}}{\code{fit}, then \code{transform}.}
}
}
\section{Fields}{
\describe{
\item{\code{mean, sd}}{Each column's mean and standard deviation, in a \code{StandardScaler}.
\code{sd} divides by n - 1, and is 1 for a
constant column.}
\item{\code{minv, maxv}}{Each column's minimum and maximum, in a \code{MinMaxScaler}.}
}
}
\seealso{
\code{\link{load_model}} for saving and copying, and \code{\link{predict.Model}}.
}
\examples{
scaler <- StandardScaler$new()
head(scaler$fit_transform(airquality))
scaler$sd
MinMaxScaler$new()$fit_transform(c(10, 20, 30))
}
