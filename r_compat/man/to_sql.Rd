\name{to_sql}
\alias{to_sql}
\alias{to_c}
\title{Export a Model to SQL or C}
\description{
Methods of every model but \code{\link{KNN}} and \code{\link{KMeans}}. Each returns one string. An
exported tree model sends every row to the same leaf as \code{predict}, and gives the same results.
\preformatted{model$to_sql(table, dialect)
model$to_c(name)}
}
\details{
\describe{
\item{\code{to_sql}}{One \code{SELECT} of the columns of \code{table}, \code{prediction}, and a
\code{probability_<class>} for each class. \code{table} is one name, or \code{c(schema, table)}.
\code{dialect} is \code{"duckdb"}, \code{"sqlite"} or \code{"postgresql"}.}
\item{\code{to_c}}{One C99 file that defines \code{<name>_predict}. Its first comment says how to call
it.}
}
On the table of the fit, an export gives the answers of \code{predict}, or fails and names the column.
Each column must have the kind that \code{model$schema()} shows, and each label the case there. In
SQLite, dates and times must be ISO 8601 text, so write \code{format(x, tz = "UTC")}, and durations
must be seconds. SQL also reads text in the \code{format} that the schema shows, and C takes the
value of such text.

The export computes terms of one variable, such as \code{log(x + 1)} and \code{factor(x)}. A warning
names any other term, which is then read from a column with that label. An offset is the column
\code{offset}.

A model that is too large for the target is refused, with the limit named. For ONNX, \code{save} the
model and open it in Python.
}
\examples{
tree <- vf_tree(mpg ~ wt + hp, mtcars)
cat(tree$to_sql("cars", "duckdb"))
writeLines(tree$to_c("mileage"), tempfile(fileext = ".c"))
}
