\name{fit_linear_model}
\alias{fit_linear_model}
\alias{predict_linear_model}
\title{Least Squares as Functions}
\description{
Short forms for \code{\link{LinearRegression}}.
}
\usage{
fit_linear_model(X, y)
predict_linear_model(model, X)
}
\arguments{
\item{X}{A numeric table.}
\item{y}{A number for each row.}
\item{model}{A fitted \code{LinearRegression}.}
}
\value{
A fitted \code{LinearRegression}, and its predictions.
}
\examples{
model <- fit_linear_model(mtcars["wt"], mtcars$mpg)
predict_linear_model(model, data.frame(wt = 3))
}
