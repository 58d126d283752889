\name{TreeModel}
\alias{TreeModel}
\alias{TreeModel-class}
\title{The Methods of Every Tree Model}
\description{
\code{\link{DecisionTree}}, \code{\link{RandomForest}}, \code{\link{GradientBoosting}} and
\code{\link{AdaBoost}} are Reference Classes with these methods,
called as \code{model$fit(X, y)}. \code{fit} changes the model in place, so use \code{copy()} to
keep an earlier one. \code{\link[=predict.TreeModel]{predict}}, \code{summary},
\code{\link[=plot.TreeModel]{plot}} and \code{print} work too. \code{\link{vf_tree}} makes such a
model in one call.
}
\section{Tables}{
\code{X} is a data frame (a tibble or a data.table too), a named list of columns, a matrix, a
vector, which is one column, one record (a named list), or a list of records.
Named columns are matched by name at prediction: their order is free, and extra ones are ignored.
Where the fit or the new table has no names, columns are matched by position.
\tabular{ll}{
\strong{Column} \tab \strong{Is read as} \cr
double, integer, logical, \code{integer64} \tab numbers \cr
\code{Date}, \code{POSIXct}, \code{POSIXlt} \tab seconds since 1970 UTC, shown as dates \cr
\code{difftime}, and \pkg{lubridate}'s periods and durations \tab durations, in seconds \cr
factor \tab categories, matched by label \cr
ordered factor \tab categories that split by their order \cr
\pkg{haven}'s labelled vectors \tab categories if every code has a label, and else numbers \cr
character \tab numbers, dates or categories, as follows
}
Text is trimmed. It is read as numbers, logicals or ISO 8601 dates if every cell is one, apart from
markers such as \code{"?"}, \code{"N/A"} or \code{"#DIV/0!"}, which are missing. Whole numbers stay
categories if one has a leading zero. With no marker among them, they also do if they look like postcodes
or ids of one length, one has over 15 digits, there are at most 10, or all are from 0 to 32. Any others
with no marker are an error: use \code{as.numeric} or \code{factor}.

Text such as \code{"$1,234.50"}, \code{"12,5 kg"}, \code{"31/12/2024"} or \code{"1 Aug 2008"} is read as
numbers or dates if one format fits every cell, and the model keeps that format for new rows.
\code{"45\%"} is 45. A column with two readings, such as \code{"03/04/2024"} with no day over 12, is an
error: convert it, or make it a factor.

At prediction a column is read as it was in the fit, whatever its type, and a value that cannot be is
an error. A label matches whatever its case and surrounding space, if only one known label does.

\code{NA}, \code{NaN} and empty text are missing. Each split learns where missing values go. A node
that saw none sends them to its larger child, and likewise a category that it never saw.
}
\section{Fitting and predicting}{
\describe{
\item{\code{fit(X, y, sample_weight = NULL)}}{Fits the model and returns it invisibly. \code{y}
holds numbers, or labels of any type, and none may be missing. Whole weights count as repeated rows
in a single tree. A fit that fails or is interrupted leaves the previous model.}
\item{\code{fit(formula, data, sample_weight = NULL)}}{The same, with a formula as
\code{\link{vf_tree}} describes it.}
\item{\code{predict(X)}}{A number for each row, or a class in the type of \code{y}. A tied vote goes
to the class that sorts first.}
\item{\code{predict_proba(X)}}{A matrix with a named column for each class. For a factor they are in
the order of its levels, with zeros for an unused level, and otherwise sorted.}
\item{\code{apply(X)}}{The \code{node} of \code{splits()} that each row ends in. An ensemble gives a
column for each tree.}
\item{\code{score(X, y, sample_weight = NULL)}}{Accuracy for classes, and R squared for numbers.}
}
}
\section{Groups and time}{
Every \code{fit} takes these two arguments, alone or together. Each is a vector with a value for
every row, or the name of a column of \code{X}. With a formula they are evaluated in \code{data}, so
\code{groups = id} works too.
\describe{
\item{\code{groups}}{Labels of any type, such as patients, when the model is for new groups. Rows are
then held out a whole group at a time. A named column is not a predictor: predictions do not need it,
and positions in \code{monotonic_cst} and \code{interaction_cst} do not count it.
\code{cluster(id)} in a formula means \code{groups = id}.}
\item{\code{time}}{Dates, times, numbers or an ordered factor, when the model is for later rows. The
rows that are held out are then later than those trained on. A named column stays a predictor.}
}
}
\section{Offsets, survival and several outputs}{
AdaBoost has none of these.
\describe{
\item{\code{offset}}{\code{fit}, \code{predict} and \code{score} take one. For a tree or a forest with
\code{criterion = "poisson"}, which counts then get by default, it is the logarithm of each row's exposure. A model that was fitted with
one needs one to predict: for each row, or one for all.}
\item{\code{Surv(time, event)}}{With right-censored times from \pkg{survival} as \code{y}, or on the left
of a formula, \code{predict} gives a risk that is higher for an earlier event: a log hazard ratio for a
tree or a forest, and a hazard ratio for boosting. \code{score} is
Harrell's concordance. \code{predict_survival(X, times)} gives the probability of lasting beyond each
time: from the Kaplan-Meier curve of the row's leaves, or for boosting from Cox's model.}
\item{\code{cbind(a, b)}}{With that on the left, or a matrix or a data frame as \code{y}, \code{predict}
gives a matrix of numbers or a data frame of classes, and \code{predict_proba} a list of matrices.
\code{score} is the mean R squared, or the share of rows with every class right. Boosting takes
several columns only of numbers.}
}
}
\section{Reading the model}{
Nodes and trees are numbered from 0, as in Python.
\describe{
\item{\code{schema()}}{A data frame of each \code{column}, the \code{kind} that the fit read it as,
and a list of its \code{levels}. Of a column with over 32 categories, a tree model keeps only the
labels that its predictions need, and \code{omitted} counts the others. \code{format} shows how text
spelled numbers or dates, and is otherwise empty. Every model but a pipeline or a column transformer has it.}
\item{\code{features()}}{A data frame of what trees may split on: the columns, and then the features
derived from them. Each \code{feature} has a \code{kind}, and a list of the \code{columns} that it reads.}
\item{\code{splits(counts = TRUE)}}{A data frame with a row for each node in preorder, from which
every prediction follows. A row goes to the node \code{left} when its \code{feature} is at most the
\code{threshold} or is in \code{categories}, and to \code{right} when it is above it or in
\code{right_categories}. \code{missing} and \code{unseen} give the side of a missing value and of any
other category. On a column of over 32 categories, the \code{unseen} side lists none. A node has a \code{depth}, \code{n} training rows and a \code{value}, and with
\code{counts} the weight of each class in \code{count_<class>}. Ensembles add \code{tree}, boosting the
\code{start} of the score and which \code{output} that is, and AdaBoost \code{tree_weight}.}
\item{\code{rules(max_depth = NULL, tree = 0, digits = NULL, labels = NULL, time_unit = NULL)}}{One tree as a string for
\code{\link{cat}}, with a line for each node. A star marks a leaf. \code{digits} rounds every number to
that many significant digits, but never past one decimal. \code{labels} and \code{time_unit} are as in
\code{\link{plot.TreeModel}}.}
\item{\code{plot()} and the other plots}{See \code{\link{plot.TreeModel}}.}
\item{\code{importance(kind = "impurity", X = NULL, y = NULL, ...)}}{A number for each column, by name.
\code{"impurity"} is the column's share of the loss that splits removed. \code{"permutation"} is the
rise in loss on the rows \code{X} when the column is shuffled: a booster's own loss, and for other
models misclassification or the criterion, or for survival 1 less the concordance. After a fit with a
formula, \code{y} may be left to be found in \code{X}. It also takes \code{sample_weight},
\code{offset}, \code{repeats = 5} and \code{seed = 42}. Without \code{X}, a forest that was fitted with
\code{oob_importance = TRUE} uses its out-of-bag rows. With \code{standard_error = TRUE} the result is a
data frame of each permutation \code{importance} and its \code{standard_error}, as a mean of the shuffles
or, out of bag, of the trees.}
\item{\code{partial_dependence(X, columns, points = NULL)}}{A data frame of the mean \code{prediction},
or \code{probability_<class>}, for the rows \code{X} when one or two columns are set to each of their
values. Those are up to \code{points} quantiles or commonest categories: by default 50 for one column,
and 20 each for two. An offset is taken to be 0.}
\item{\code{explain(X, background = NULL)}}{Exact SHAP values: a list of \code{values} (rows by
columns), \code{base_values} (one for each row) and the explained \code{data}. They add up to
\code{predict(model, X, type = "raw")}. Where that has a column for each of \code{classes},
\code{values} and \code{base_values} have a last dimension for them. AdaBoost has none.
With a table of rows as \code{background}, the values are interventional, and the base value is that
table's mean raw prediction. Without one they are path-dependent. An offset is taken to be 0.}
\item{\code{explain_interactions(X)}}{Exact path-dependent SHAP interaction values: an array of rows by
columns by columns, with a last dimension wherever \code{explain} has one. Each row's matrix is
symmetric, with the main effects on its diagonal, and its rows add up to the values of
\code{explain(X)}. A result of over 500 million numbers is refused.}
\item{\code{reasons(X, top = 4, background = NULL)}}{A data frame of up to \code{top} columns that raise
each row's score most. A line has the \code{row} of \code{X} and a \code{rank}, both from 1, the
\code{column}, its \code{value} in \code{X}, and its SHAP value as \code{contribution}. \code{value} is
text unless all of the model's columns are numbers. A column that does not raise the score is never
listed. The score is that of the positive class of two, which is the last level, or of the predicted
class of more. Several quantiles or columns of \code{y} each have their own lines. In all these cases
\code{output} says which.}
\item{\code{classes}, \code{n_features}, \code{feature_names}}{Read-only fields: a classifier's
labels in a factor's order or else sorted (text by code point), and the number and names of the
columns in the fit. \code{NULL} where there are none.}
}
}
\section{Keeping the model}{
\code{save(path)}, \code{to_bytes()} and \code{copy()} are described under \code{\link{load_model}}.
}
\section{Subclasses}{
A class from \code{\link{setRefClass}} may contain any model, and add fields and methods. A forest's class is named
\code{"vectorforge_RandomForest"}, because \pkg{party} has a class \code{"RandomForest"}.
}
\examples{
cars <- transform(mtcars, cyl = factor(cyl), am = am == 1)
tree <- DecisionTree$new(max_depth = 3, min_samples_leaf = 3)
tree$fit(mpg ~ cyl + am + wt, cars)
tree$predict(data.frame(wt = c(2.5, NA), am = TRUE, cyl = c("4", "12")))
tree$splits()
tree$importance()
tree$explain(cars[1:2, ], background = cars[cars$am, ])$values
tree$explain_interactions(cars[1, ])[1, , ]
tree$reasons(cars[1:3, ], top = 2)
tree$plot()
}
\keyword{tree}
