\name{KNN}
\alias{KNN}
\alias{KNN-class}
\title{Nearest Neighbours}
\description{
The vote or the mean of the \code{k} nearest rows, by exact Euclidean distance.
}
\details{
A tied distance goes to the earlier row, and a tied vote to the first class in sorted order. A
coordinate that either row lacks is skipped, and the distance is scaled up as in
\code{\link[stats]{dist}}. Named columns are matched by name, and \code{n_features} and
\code{feature_names} show those of the fit.
}
\section{Methods}{
\describe{
\item{\code{KNN$new(k = 5, mode = NULL, n_jobs = NULL)}}{\code{k} is at most the number
of rows. \code{mode} is \code{"classification"} or \code{"regression"}; \code{NULL} takes only a
\code{y} that is clearly classes, as \code{\link{RandomForest}} does.
\code{n_jobs} is the number of threads: by
default the option \code{vectorforge.n_jobs}, or else at most 2.}
\item{\code{fit(X, y)}}{Keeps a copy of the rows.}
\item{\code{predict(X)}}{Numbers, or classes in the type of \code{y}.}
\item{\code{predict_proba(X)}}{Each class's share of the neighbours.}
\item{\code{score(X, y, sample_weight = NULL)}}{Accuracy or R squared.}
}
}
\section{Fields}{
\describe{
\item{\code{classes}}{The labels, in a factor's order or else sorted.}
}
}
\seealso{
\code{\link{load_model}} for saving and copying, and \code{\link{predict.Model}}.
}
\examples{
model <- KNN$new(k = 3)$fit(iris[1:4], iris$Species)
model$predict_proba(iris[c(1, 71), ])
}
