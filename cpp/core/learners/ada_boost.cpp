#include "ada_boost.hpp"

#include "../fitting/tree_parameters.hpp"
#include "../tree/DecisionTree.hpp"
#include "../tree/traversal.hpp"

#include <numeric>

namespace vectorforge {

namespace {

ParameterTable ada_boost_parameters() {
  const ParameterTable rounds{
      ntrees_parameter(50),
      learning_rate_parameter(1),
      {"loss", Parameter::word, kNone, one_of({"linear", "square", "exponential"}),
       "For numbers, how a row's error counts relative to the largest. The default is linear."},
  };
  return concatenate(
      {label_parameters("auto"),
       rounds,
       tree_parameters(1),
       {mtry_parameter(), seed_parameter(), n_jobs_parameter(), derive_parameter()}});
}

enum class RowError { wrong_class, linear, square, exponential };

RowError read_row_error(Parameters& parameters, const Target& target) {
  if (target.is_classification()) {
    if (parameters.has("loss")) parameters.reject("loss", "left out for classification");
    return RowError::wrong_class;
  }
  const std::string loss = parameters.has("loss") ? parameters.word("loss") : "linear";
  parameters.resolve("loss", loss);
  return loss == "linear"   ? RowError::linear
         : loss == "square" ? RowError::square
                            : RowError::exponential;
}

// The tree's error on each row of positive weight, from 0 to 1.
void measure_errors(const FlatTree& tree, const std::vector<u32>& leaves, const Target& target,
                    const Numbers& weights, RowError kind, Numbers& errors) {
  double largest = std::numeric_limits<double>::denorm_min();
  for (size_t row = 0; row < leaves.size(); ++row) {
    const double value = tree.nodes[leaves[row]].value;
    errors[row] = weights[row] == 0               ? 0
                  : kind == RowError::wrong_class ? value != target.class_of[row]
                                                  : std::fabs(value / 2 - target.values()[row] / 2);
    largest = std::max(largest, errors[row]);
  }
  if (kind == RowError::wrong_class) return;
  for (double& each : errors) {
    each /= largest;
    each *= kind == RowError::square ? each : kind == RowError::exponential ? -1 : 1;
  }
  if (kind != RowError::exponential) return;
  choose_kernels().exponentiate({errors.data(), errors.size()});
  for (double& each : errors) each = 1 - each;
}

// Scales weights to total 1. A positive weight stays positive, so that the row can matter again.
void normalise(Numbers& weights, const Weights& initial) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (size_t row = 0; row < weights.size(); ++row) {
    if (initial[row] > 0) weights[row] = std::max(weights[row] / total, 0x1p-52);
  }
}

Ensemble fit_ada_boost(FitContext& fit) {
  Parameters& parameters = fit.parameters;
  const Target& target = fit.target();
  const size_t rows = fit.table.rows;
  const size_t count = parameters.integer("ntrees");
  const double rate = parameters.number("learning_rate");
  const RowError kind = read_row_error(parameters, target);
  TreeOptions options = read_tree_options(parameters, fit.schema, fit.labels);
  const Random seed = read_feature_sampling(parameters, options, false);

  Ensemble ensemble = start_ensemble(WeightedVote({}), options.criterion, target.classes.size());
  Numbers tree_weights;
  ThreadPool pool(fit.runtime, fit.table.stored_cells());
  pool.expect_trees(count);
  const TrainingSet data(fit.table, fit.schema, fit.labels, pool, fit.labels.weights);
  TreeBuilder builder(data, options, pool);
  std::vector<u32> leaves(rows);

  const Weights initial = Weights::from(fit.labels.weights);
  Numbers weights = initial.values.empty() ? Numbers(rows, 1) : initial.values, errors(rows);
  // A tree is useless once its error reaches that of guessing: (K - 1) / K for K classes, and a
  // half for numbers.
  const double other_classes = static_cast<double>(std::max<size_t>(2, ensemble.classes) - 1);
  for (size_t t = 0; t < count; ++t) {
    Sample sample(target, Weights::from(weights), rows);
    FlatTree tree = builder.grow(sample, seed.derive(Purpose::tree, t));
    find_leaves(tree, fit.table, leaves.data(), pool.caller());
    measure_errors(tree, leaves, target, weights, kind, errors);
    const double error = std::inner_product(weights.begin(), weights.end(), errors.begin(), 0.0) /
                         std::accumulate(weights.begin(), weights.end(), 0.0);
    const bool useless = error >= other_classes / (other_classes + 1) * (1 - 1e-12),
               ends = useless || error == 0;
    if (useless && t > 0) break;
    // A tree without error outweighs all the earlier ones together, so that it decides every row.
    const double tree_weight =
        ends ? 1 + std::accumulate(tree_weights.begin(), tree_weights.end(), 0.0)
             : rate * (portable_log(1 - error) - portable_log(error) + portable_log(other_classes));
    ensemble.trees.push_back(std::move(tree));
    tree_weights.push_back(tree_weight);
    fit.results.numbers("history.error").push_back(error);
    pool.finish_trees(1);
    if (ends) break;

    // Lowering the weights of well-fitted rows, rather than raising the others, cannot overflow.
    for (double& each : errors) each = (each - 1) * tree_weight;
    choose_kernels().exponentiate({errors.data(), rows});
    for (size_t row = 0; row < rows; ++row) weights[row] *= errors[row];
    normalise(weights, initial);
  }
  ensemble.combine_by(WeightedVote(std::move(tree_weights)));
  return ensemble;
}

}  // namespace

Learner ada_boost_learner() {
  return {"AdaBoost", ada_boost_parameters(), fit_ada_boost,
          [](const Parameters&, bool, bool has_many_categories) {
            return has_many_categories ? CopiesAre::merged : CopiesAre::ignored;
          }};
}

}  // namespace vectorforge
