\name{fit_for_parsnip}
\alias{fit_for_parsnip}
\alias{parsnip-engine}
\title{The parsnip Engine "vectorforge"}
\description{
Loading this package, before or after parsnip, registers the engine \code{"vectorforge"} for
\code{decision_tree()}, \code{rand_forest()} and \code{boost_tree()}. Factors and missing values
reach the model as they are, and case weights are supported. Rows with a missing response are left
out, and an offset chooses the loss, as in \code{\link{vf_tree}}. parsnip calls \code{fit_for_parsnip}.
}
\usage{
fit_for_parsnip(formula, data, weights = NULL, type, ..., cost_complexity = NULL,
  groups = NULL, time = NULL, callbacks = NULL)
}
\arguments{
\item{formula, data, weights}{As in the model's \code{fit}.}
\item{type}{The name of the model's class.}
\item{...}{The model's parameters, including those given to \code{set_engine}.}
\item{cost_complexity}{rpart's \code{cp}: the cost of a leaf, as a share of the error at the root.
The error is the misclassified weight for classes, and the loss for numbers.}
\item{groups, time}{The names of columns, as in
\code{set_engine("vectorforge", groups = "id", time = "date")}; see \code{\link{TreeModel}}. A
workflow passes on only its predictors, so its formula or recipe must keep these columns among them.
The model then takes the \code{groups} column out. A workflow and \code{fit_xy} themselves still
ask for that column in new data, though its values are not used.}
\item{callbacks}{For \code{boost_tree}, as in the \code{fit} of \code{\link{GradientBoosting}}.}
}
\details{
\tabular{lll}{
\strong{parsnip} \tab \strong{Argument} \tab \strong{Becomes} \cr
\code{decision_tree} \tab \code{tree_depth}, \code{min_n} \tab \code{max_depth},
\code{min_samples_split} \cr
\tab \code{cost_complexity} \tab pruning after the fit \cr
\code{rand_forest} \tab \code{trees}, \code{mtry}, \code{min_n} \tab \code{ntrees}, \code{mtry},
\code{min_samples_split} \cr
\code{boost_tree} \tab \code{trees}, \code{tree_depth}, \code{mtry} \tab \code{ntrees},
\code{max_depth}, \code{mtry} \cr
\tab \code{learn_rate}, \code{min_n} \tab \code{learning_rate}, \code{min_samples_leaf} \cr
\tab \code{sample_size}, \code{stop_iter} \tab \code{max_samples}, \code{early_stopping_rounds}
}
\code{loss_reduction} is refused. The seed comes from R's generator, so \code{\link{set.seed}}
applies. An argument that is not set has the default of the model's class, except for these:
\describe{
\item{\code{decision_tree}}{rpart's limits: depth 30, \code{min_n = 20}, and leaves of at least a
third of \code{min_n}. It is pruned to the least cross-validated error, unless
\code{cost_complexity} is given.}
\item{\code{rand_forest}}{500 trees of any depth, with \code{min_n} 2 for classes and 5 for
numbers.}
\item{\code{boost_tree}}{\code{min_n} is a twentieth of the rows, from 1 to 20.}
}
Forests and boosters have \code{multi_predict} over \code{trees}. With \code{intervals = TRUE} in
\code{set_engine}, they predict \code{type = "pred_int"}. An \code{mtry} above the number of columns
means all of them.
}
\value{A fitted \code{\link{DecisionTree}}, \code{\link{RandomForest}} or
\code{\link{GradientBoosting}}.}
\examples{
if (requireNamespace("parsnip", quietly = TRUE)) {
  spec <- parsnip::boost_tree("classification", "vectorforge", trees = 20)
  predict(parsnip::fit(spec, Species ~ ., iris), iris[71, ], type = "prob")
}
}
\keyword{tree}
