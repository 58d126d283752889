\name{load_model}
\alias{load_model}
\alias{Model-class}
\title{Save, Load and Copy a Model}
\description{
Opens a model that its \code{save} or \code{to_bytes} method wrote, in R or in Python. Loading
checks every length and index, and runs no code from the file.
}
\usage{
load_model(path_or_bytes)
}
\arguments{
\item{path_or_bytes}{The name of a model file, or its contents as a raw vector.}
}
\value{
A fitted model, with the parameters of its fit. It is an error if the file is truncated, corrupt or
from a newer format.
}
\section{The methods of every model}{
\describe{
\item{\code{save(path, metadata = NULL)}}{Writes the model file. If that fails, a file that was already there is left
intact. Symbolic links are followed, the file keeps its owner and mode, and a read-only file is an
error. A file that you may write but do not own is overwritten in place. \code{metadata} is a named
vector of your own text. A loaded model has it in its field \code{metadata}, until it is fitted again.}
\item{\code{to_bytes()}}{The contents of the model file, as a raw vector.}
\item{\code{to_sql(table, dialect)}, \code{to_c(name)}}{See \code{\link{to_sql}}.}
\item{\code{copy()}}{An independent model. Assigning a model to a second name does not copy it.}
}
The model file keeps a factor's levels unless they are in sorted order. A factor with sorted levels
gives the same file as text, so the loaded model predicts text, and has no probability column for an
unused level. \code{\link{saveRDS}} keeps every factor.
}
\examples{
tree <- DecisionTree$new()$fit(mpg ~ ., mtcars)
path <- tempfile(fileext = ".vf")
tree$save(path)
identical(load_model(path)$predict(mtcars), tree$predict(mtcars))
unlink(path)
}
\keyword{file}
