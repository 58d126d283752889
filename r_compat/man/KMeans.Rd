\name{KMeans}
\alias{KMeans}
\alias{KMeans-class}
\title{k-Means Clustering}
\description{
The best of several runs of Lloyd's algorithm, each from k-means++ starts.
}
\details{
Clusters are numbered from 1, in the order of their first rows. Text and missing values are errors.
Named columns are matched by name, and \code{n_features} and \code{feature_names} show those of the
fit.
}
\section{Parameters of KMeans$new}{
\describe{
\item{\code{k = 3}}{The number of clusters, at most the number of distinct rows.}
\item{\code{n_init = 10}}{The number of runs.}
\item{\code{max_iter = 300}}{The maximum number of iterations in a run.}
\item{\code{tol = 1e-4}}{A run ends when the centres' total squared movement is at most this share
of the columns' mean variance. With 0 it goes on until no row changes its cluster.}
\item{\code{seed = 42}}{\code{NULL} draws one from R's generator.}
\item{\code{n_jobs = NULL}}{The number of threads: by default the option
\code{vectorforge.n_jobs}, or else at most 2.}
}
}
\section{Methods}{
\describe{
\item{\code{fit(X)}}{Finds the clusters.}
\item{\code{predict(X)}}{Each row's nearest centre.}
\item{\code{fit_predict(X)}}{\code{fit}, then \code{predict}.}
}
}
\section{Fields}{
\describe{
\item{\code{centers}}{A row for each cluster.}
\item{\code{inertia}}{The sum of the squared distances to the centres.}
\item{\code{n_iter}}{The iterations of the best run.}
}
}
\seealso{
\code{\link{load_model}} for saving and copying, and \code{\link{predict.Model}}.
}
\examples{
model <- KMeans$new(k = 3)
table(model$fit_predict(iris[1:4]), iris$Species)
model$centers
}
