\name{predict.Model}
\alias{predict.Model}
\title{Predict with a Pipeline or Another Model}
\description{
R's generic for the models that are not trees.
}
\usage{
\method{predict}{Model}(object, newdata, type = c("response", "prob"), ...)
}
\arguments{
\item{object}{A fitted model.}
\item{newdata}{A table.}
\item{type}{Whether to call the model's \code{predict} or its \code{predict_proba}.}
\item{...}{Must be empty.}
}
\value{
That method's result.
}
\examples{
model <- KNN$new()$fit(iris[1:4], iris$Species)
predict(model, head(iris), type = "prob")
}
