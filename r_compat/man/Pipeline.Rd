\name{Pipeline}
\alias{Pipeline}
\alias{ColumnTransformer}
\alias{Pipeline-class}
\alias{ColumnTransformer-class}
\title{Chain Steps, and Transform Blocks of Columns}
\description{
A \code{Pipeline} fits each step on the result of those before. A \code{ColumnTransformer} gives two
blocks of columns a transformer each, and joins the results.
}
\details{
Steps are fitted in place, and the model then works from its own copies. A list, environment or
Reference Class object with \code{fit} and \code{transform} is a step; the last may have
\code{predict} instead. A transformer is given \code{y} if it has an argument of that name.
\code{save} refuses a step of your own, and \code{saveRDS} keeps it.
}
\section{Methods of a Pipeline}{
\describe{
\item{\code{Pipeline$new(steps)}}{A list of transformers, and then any model or another
transformer.}
\item{\code{fit(X, y = NULL, ...), fit_transform(X, y = NULL), fit_predict(X, y = NULL)}}{A fit that
fails leaves the previous model. A name in \code{groups} or \code{time} is that of a column of
\code{X}. No step sees the \code{groups} column, in the fit or in a prediction. The rows of
\code{validation} pass through the fitted steps.}
\item{\code{predict(X, ...), predict_proba(X, ...), predict_survival(X, ...), transform(X), score(X, y, ...)}}{
Further arguments, such as \code{offset}, go to the last step, as they do in \code{fit}.
Each is the last step's method. It is
an error if it has none.}
}
}
\section{Methods of a ColumnTransformer}{
\describe{
\item{\code{ColumnTransformer$new(num_cols, cat_cols, num_pipeline = NULL, cat_pipeline =
NULL)}}{Two disjoint sets of names, either of which may be empty, and a transformer or
\code{Pipeline} for each. A block without one passes through. Other columns are dropped.}
\item{\code{fit(df, y = NULL), transform(df), fit_transform(df, y = NULL)}}{The numeric block comes
first. The result is a matrix if it is all numbers, and otherwise a data frame.}
}
}
\section{Fields}{
\describe{
\item{\code{trained}}{Whether the model is fitted.}
\item{\code{steps}}{A pipeline's steps.}
}
}
\seealso{
\code{\link{load_model}} for saving and copying, and \code{\link{predict.Model}}.
}
\examples{
columns <- ColumnTransformer$new(c("wt", "hp"), "cyl", StandardScaler$new(), OneHotEncoder$new())
model <- Pipeline$new(list(columns, RidgeRegression$new()))
model$fit(mtcars, mtcars$mpg)
model$predict(data.frame(cyl = 6, hp = 110, wt = 2.6))
}
