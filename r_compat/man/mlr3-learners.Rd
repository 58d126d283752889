\name{mlr3-learners}
\alias{mlr3-learners}
\alias{mlr_learners_classif.vf_tree}
\alias{mlr_learners_classif.vf_forest}
\alias{mlr_learners_classif.vf_boost}
\alias{mlr_learners_classif.vf_additive}
\alias{mlr_learners_regr.vf_tree}
\alias{mlr_learners_regr.vf_forest}
\alias{mlr_learners_regr.vf_boost}
\alias{mlr_learners_regr.vf_additive}
\title{Learners for mlr3}
\description{
Loading this package, before or after mlr3, adds the learners \code{"classif.vf_tree"} and
\code{"regr.vf_tree"} to mlr3's dictionary, and the same for \code{vf_forest}, \code{vf_boost} and
\code{vf_additive}. A learner's \code{model} is what the function of that name returns; see
\code{\link{vf_tree}}.
}
\section{Parameters}{
A learner has the parameters of its class that suit its kind of task, with their types and ranges,
so \code{to_tune} works on them. The defaults are those of \code{vf_tree} and its like, and
\code{\link{set.seed}} applies. The exception is \code{n_jobs}, which starts at 1 and follows
\code{mlr3::set_threads}. A limit such as \code{max_depth} may be \code{Inf}, and an \code{mtry} above
the number of features means all of them. To tune \code{loss} or \code{metric}, list the values.
}
\section{Tasks}{
Features may be logical, numbers, text, factors, dates or times, with missing values and with
levels that training did not see. The role \code{"weights_learner"} gives the weights, and the role
\code{"group"} gives \code{groups}, so the rows that a fit holds out are whole groups. The roles
\code{"offset"} and \code{"order"} are not used.

Of two classes, \code{monotonic_cst} and the model's raw scores refer to the task's positive class.
A \code{class_weight} or \code{cost} without names follows the order of the task's classes.
}
\section{Results}{
A classifier has the \code{predict_type} \code{"response"} or \code{"prob"}, and a regression has
\code{"response"}. \code{importance()} is the model's, in decreasing order. A forest's
\code{oob_error()} is the out-of-bag share of wrong classes or mean squared error, with the task's
weights, and is what \code{mlr3::msr("oob_error")} reports.
}
\seealso{\code{\link{vf_caret}}, \link{parsnip-engine}}
\examples{
if (requireNamespace("mlr3", quietly = TRUE)) {
  learner <- mlr3::lrn("classif.vf_forest", ntrees = 50, predict_type = "prob")
  learner$train(mlr3::tsk("iris"))
  learner$oob_error()
}
}
\keyword{tree}
