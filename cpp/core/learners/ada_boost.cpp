#include "ada_boost.hpp"

#include "../tree/DecisionTree.hpp"

#include <numeric>

namespace vectorforge {

namespace {

enum class Miss { wrong_class, linear, square, exponential };

Miss read_miss(Parameters& parameters, const Target& target) {
  if (!target.is_classification()) {
    parameters.kept.texts("loss") = {"linear"};
    if (!parameters.has("loss")) return Miss::linear;
    return static_cast<Miss>(1 + parameters.choice("loss", {"linear", "square", "exponential"}));
  }
  if (parameters.has("loss")) parameters.reject("loss", "left out for classification");
  return Miss::wrong_class;
}

// How badly a tree misses each row of positive weight, from 0 to 1.
void measure_misses(const FlatTree& tree, const std::vector<u32>& leaves, const Target& target,
                    const Numbers& weights, Miss kind, Numbers& misses) {
  double largest = std::numeric_limits<double>::denorm_min();
  for (size_t row = 0; row < leaves.size(); ++row) {
    const double value = tree.nodes[leaves[row]].value;
    misses[row] = weights[row] == 0           ? 0
                  : kind == Miss::wrong_class ? value != target.class_of[row]
                                              : std::fabs(value / 2 - target.values()[row] / 2);
    largest = std::max(largest, misses[row]);
  }
  if (kind == Miss::wrong_class) return;
  for (double& miss : misses) {
    miss /= largest;
    miss *= kind == Miss::square ? miss : kind == Miss::exponential ? -1 : 1;
  }
  if (kind != Miss::exponential) return;
  choose_kernels().exponentiate({misses.data(), misses.size()});
  for (double& miss : misses) miss = 1 - miss;
}

// Scales weights to total 1. A row that has any keeps a trace, so that it can come back.
void normalise(Numbers& weights, const Weights& initial) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (size_t row = 0; row < weights.size(); ++row) {
    if (initial[row] > 0) weights[row] = std::max(weights[row] / total, 0x1p-52);
  }
}

}  // namespace

Ensemble fit_ada_boost(FitContext& fit) {
  Parameters& parameters = fit.parameters;
  const Target& target = fit.target;
  const size_t rows = fit.table.rows, features = fit.table.columns.size();
  const size_t count = read_tree_count(parameters);
  const double rate = read_learning_rate(parameters);
  const Miss kind = read_miss(parameters, target);
  TreeOptions options = read_tree_options(parameters, fit.schema, target);
  const Random seed = read_optional_draws(parameters, options, false);

  Ensemble ensemble;
  ensemble.method = Method::adaboost;
  ensemble.loss = options.loss, ensemble.classes = target.classes.size();
  ThreadPool pool(fit.runtime, rows * features);
  pool.expect_trees(count);
  const TrainingSet data(fit.table, fit.schema, pool);
  TreeBuilder builder(data, options, pool);
  std::vector<u32> leaves(rows);

  const Weights initial = Weights::from(std::move(fit.weights));
  Numbers weights = initial.values.empty() ? Numbers(rows, 1) : initial.values, misses(rows);
  // Guessing is right once in K times for classes, and R2 takes an error of a half for useless.
  const double rivals = static_cast<double>(std::max<size_t>(2, ensemble.classes) - 1);
  for (size_t t = 0; t < count; ++t) {
    Sample sample(target, Weights::from(weights), rows);
    FlatTree tree = builder.grow(sample, seed.derive(Purpose::tree, t));
    find_leaves(tree, fit.table, leaves.data(), pool.caller());
    measure_misses(tree, leaves, target, weights, kind, misses);
    const double error = std::inner_product(weights.begin(), weights.end(), misses.begin(), 0.0) /
                         std::accumulate(weights.begin(), weights.end(), 0.0);
    const bool useless = error >= rivals / (rivals + 1) * (1 - 1e-12), ends = useless || error == 0;
    if (useless && t > 0) break;
    const double say =
        ends ? 1 : rate * (portable_log(1 - error) - portable_log(error) + portable_log(rivals));
    ensemble.trees.push_back(std::move(tree));
    ensemble.tree_weights.push_back(say);
    fit.results.numbers("history.error").push_back(error);
    pool.finish_tree();
    if (ends) break;

    // Shrinking the rows that were hit, rather than swelling the others, cannot overflow.
    for (double& miss : misses) miss = (miss - 1) * say;
    choose_kernels().exponentiate({misses.data(), rows});
    for (size_t row = 0; row < rows; ++row) weights[row] *= misses[row];
    normalise(weights, initial);
  }
  return ensemble;
}

}  // namespace vectorforge
