\name{PCA}
\alias{PCA}
\alias{PCA-class}
\title{Principal Components}
\description{
Rotates the centred, unscaled columns onto the axes of greatest variance.
}
\details{
Each component's largest loading is positive. Text and missing values are errors. Named columns are
matched by name, and \code{n_features} and \code{feature_names} show those of the fit.
}
\section{Methods}{
\describe{
\item{\code{PCA$new(n_components = 2)}}{At most the number of rows or columns.}
\item{\code{fit(X, y = NULL)}}{Learns from a data frame, matrix or vector, and ignores \code{y}.}
\item{\code{transform(X)}}{A matrix, with column names if the columns of the fit had any.}
\item{\code{fit_transform(X, y = NULL)}}{\code{fit}, then \code{transform}.}
}
}
\section{Fields}{
\describe{
\item{\code{ncomp}}{The same as \code{n_components}.}
\item{\code{mean}}{Each column's mean.}
\item{\code{components}}{The loadings, with a row for each component.}
\item{\code{explained_variance, explained_variance_ratio}}{Each component's variance, and its share
of the total.}
}
}
\seealso{
\code{\link{load_model}} for saving and copying, and \code{\link{predict.Model}}.
}
\examples{
model <- PCA$new(n_components = 2)
head(model$fit_transform(iris[1:4]))
model$explained_variance
}
