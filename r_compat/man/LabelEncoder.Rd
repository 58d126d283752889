\name{LabelEncoder}
\alias{LabelEncoder}
\alias{OneHotEncoder}
\alias{LabelEncoder-class}
\alias{OneHotEncoder-class}
\title{Turn Categories into Numbers}
\description{
\code{LabelEncoder} codes the values of a vector from 0. \code{OneHotEncoder} gives each value of
each column a column of 0 and 1, named \code{column_value}.
}
\details{
Values are in first-seen order, and may be text, factors, numbers, logicals or dates.
\code{LabelEncoder} gives \code{NA} for a missing or unseen value. For \code{OneHotEncoder}, missing
is a value, an unseen one gives zeros, and named columns are matched by name.
}
\section{Methods}{
\describe{
\item{\code{fit(x), transform(x), fit_transform(x)}}{The methods of a \code{LabelEncoder}.}
\item{\code{inverse_transform(x)}}{The values with those codes.}
\item{\code{fit(df), transform(df), fit_transform(df)}}{The methods of a \code{OneHotEncoder}.
The result is a matrix.}
}
}
\section{Fields}{
\describe{
\item{\code{map}}{A list of the codes, named by value.}
\item{\code{categories}}{A list of each column's values.}
}
}
\seealso{
\code{\link{load_model}} for saving and copying, and \code{\link{predict.Model}}.
}
\examples{
encoder <- LabelEncoder$new()
encoder$fit_transform(c("b", "a", "b"))
encoder$inverse_transform(1)
OneHotEncoder$new()$fit_transform(data.frame(town = c("Oslo", NA, "Bern")))
}
