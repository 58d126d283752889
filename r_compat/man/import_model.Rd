\name{import_model}
\alias{import_model}
\title{Import a Model of rpart or ranger}
\description{
Gives a model of this package in which every row reaches the leaf that it does in \code{x}, with
values on a threshold and missing values too. The model saves, opens in Python, exports to SQL and C,
and explains its predictions. It splits a date or a time as the number that R keeps for it, so outside R
give it that number.
}
\usage{
import_model(x)
}
\arguments{
\item{x}{A fit of \code{rpart::rpart} or \code{ranger::ranger}, or a \pkg{parsnip} fit that holds one.}
}
\section{rpart}{
Surrogates, priors, losses and the formula's terms carry over. A level that rpart would refuse as new
counts as missing.

rpart stops a row at a split that cannot place it, if the two children are the same size or
\code{usesurrogate} is below 2. Such a split gets an extra leaf, which has the split's own prediction.

A method of your own is refused, as are splits on a named column of a matrix or on a level for
missing values.
}
\section{ranger}{
Each way of treating factors carries over. A tie of votes goes to one fixed class, where ranger draws
one at random. A forest has the sizes of its nodes only with \code{node.stats = TRUE}. Without them,
all leaves of a tree count alike in SHAP values, so give \code{explain} a \code{background}.

Survival forests and SNP data are refused. So is a forest from an older ranger that does not keep the
levels of factors, if a column may have been one.
}
\value{A fitted \code{\link{DecisionTree}} or \code{\link{RandomForest}}.}
\seealso{\code{\link{load_model}}, which opens the models of LightGBM, XGBoost and scikit-learn that
Python's \code{import_model} has saved.}
\examples{
if (requireNamespace("rpart", quietly = TRUE)) {
  fit <- rpart::rpart(Kyphosis ~ ., rpart::kyphosis)
  tree <- import_model(fit)
  table(predict(tree, rpart::kyphosis), predict(fit, type = "class"))
}
}
\keyword{tree}
