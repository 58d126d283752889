#include "boosting.hpp"

#include "../../data/class_order.hpp"
#include "../../objectives/registry.hpp"
#include "../bagging.hpp"
#include "../intervals.hpp"
#include "../tree_parameters.hpp"
#include "automatic.hpp"
#include "bins.hpp"
#include "plain.hpp"

namespace vectorforge {

namespace {

// A parameter that the fit chooses unless it is given. `plain` says what one plain booster takes.
Parameter automatic(Parameter parameter, const std::string& meaning, const std::string& plain) {
  parameter.default_value = "auto", parameter.range = parameter.range.or_word("auto");
  parameter.meaning = meaning + " With a number for ntrees, \"auto\" is " + plain + ".";
  return parameter;
}

ParameterTable boosting_parameters() {
  const ParameterTable rounds{
      {"ntrees", Parameter::integer, "auto", between(1, kMaxTrees).or_word("auto"),
       "The most rounds of one plain booster, or \"auto\" to choose all that is \"auto\" on "
       "held-out rows."},
      {"loss", Parameter::word, kNone, one_of(objective_names()),
       "What boosting minimises. The default is log loss for classes, and else squared error."},
      {"quantile", Parameter::several, kNone, strictly_between(0, 1),
       "The quantile to predict, or several. Giving it chooses the quantile loss, which otherwise "
       "predicts the median."},
  };
  ParameterTable shape = shape_parameters(0, 0);
  for (Parameter& row : shape) {
    if (row.name == "max_depth") row = automatic(row, row.meaning, "6");
    if (row.name == "min_samples_leaf") row = automatic(row, row.meaning, "20");
  }
  const Parameter rate = learning_rate_parameter(0), rows = max_samples_parameter();
  const ParameterTable rest{
      automatic(rate, rate.meaning, "0.1"),
      automatic({"l2_regularization", Parameter::number, 0, at_least(0), ""},
                "Added to a leaf's hessian sum, which shrinks its value.", "0"),
      {"max_bins", Parameter::limit, 255, between(2, kMaxBins),
       "The most bins of a numeric column. Without a limit, the search is exact."},
      {"early_stopping_rounds", Parameter::limit, kNone, at_least(1),
       "Stops after that many rounds without a lower validation loss."},
      {"validation_fraction", Parameter::number, 0.1, strictly_between(0, 1),
       "The share of rows that one booster holds out for early stopping, if there is no validation "
       "set."},
      automatic(mtry_parameter(), "How many columns each node draws.", "all"),
      seed_parameter(),
      automatic(rows, rows.meaning, "all"),
      n_jobs_parameter(),
      intervals_parameter(),
  };
  return concatenate({label_parameters("auto"), rounds, shape, rest});
}

// Turns the log-odds of one class into those of the other. Subtracting from 0 never gives -0.
void negate_scores(Ensemble& ensemble) {
  for (double& score : ensemble.initial_scores) score = 0 - score;
  for (FlatTree& tree : ensemble.trees) {
    for (FlatNode& node : tree.nodes) {
      if (node.is_leaf()) node.value = 0 - node.value;
    }
  }
}

// The booster always learns the log-odds of class 1, and negation is exact. So the declared order
// of the classes does not change a probability, even in its last bit.
Ensemble fit_boosting(FitContext& fit) {
  BoostingRequest request = read_boosting_request(fit);
  Ensemble ensemble =
      request.open.rounds ? fit_automatic_boosting(fit, request) : fit_plain_boosting(fit, request);
  if (first_class_is_positive(fit.target().classes)) negate_scores(ensemble);
  return ensemble;
}

}  // namespace

Learner gradient_boosting_learner() {
  return {"GradientBoosting", Method::boosting, boosting_parameters(), fit_boosting};
}

}  // namespace vectorforge
