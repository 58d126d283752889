\name{LinearRegression}
\alias{LinearRegression}
\alias{RidgeRegression}
\alias{LogisticRegression}
\alias{SoftmaxRegression}
\alias{LinearRegression-class}
\alias{RidgeRegression-class}
\alias{LogisticRegression-class}
\alias{SoftmaxRegression-class}
\title{Linear, Ridge, Logistic and Softmax Regression}
\description{
Least squares as in \code{\link[stats]{lm}}, the same with a penalty, and maximum likelihood for two
classes, as in \code{\link[stats]{glm}}, or for any number.
}
\details{
Each has an intercept, and duplicate columns share their coefficient. The classifiers have no
penalty; they spread 1e-10 of each label over all classes, which keeps a fit to separable data
finite. Text and missing values are errors. Named columns are matched by name, and \code{n_features}
and \code{feature_names} show those of the fit.
}
\section{Methods}{
\describe{
\item{\code{fit(X, y)}}{Fits the model. A fit that fails leaves the previous one.}
\item{\code{RidgeRegression$new(lambda = 1), fit(X, y, lambda)}}{The penalty on the squared
coefficients of the centred, unscaled columns. Left out of \code{fit}, it is the constructor's.}
\item{\code{predict(X)}}{Numbers, or the likeliest classes in the type of \code{y}. A tie goes to
the first class in sorted order.}
\item{\code{predict_proba(X)}}{For \code{LogisticRegression} a vector, the probability of a factor's
last level or else of the later label. For \code{SoftmaxRegression} a matrix with a column for each
class seen.}
\item{\code{score(X, y, sample_weight = NULL)}}{R squared or accuracy.}
}
}
\section{Fields}{
\describe{
\item{\code{coef, intercept}}{\code{SoftmaxRegression} has a row and an intercept for each class,
which add up to 0 over the classes.}
\item{\code{classes}}{The labels, in a factor's order or else sorted.}
}
}
\seealso{
\code{\link{load_model}} for saving and copying, and \code{\link{predict.Model}}.
}
\examples{
cars <- mtcars[c("wt", "hp")]
LinearRegression$new()$fit(cars, mtcars$mpg)$coef
RidgeRegression$new()$fit(cars, mtcars$mpg, lambda = 10)$coef
LogisticRegression$new()$fit(cars, mtcars$am)$predict_proba(head(cars))
SoftmaxRegression$new()$fit(iris[1:2], iris$Species)$predict(head(iris))
}
