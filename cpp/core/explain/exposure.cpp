#include "exposure.hpp"

namespace vectorforge {

namespace {

// Gives each split node the sum of its children.
void sum_upwards(const FlatTree& tree, Numbers& values) {
  for (size_t i = values.size(); i-- > 0;) {
    if (!tree.nodes[i].is_leaf()) values[i] = values[i + 1] + values[i + tree.nodes[i].link];
  }
}

// Removes the rounding error of a whole number that was divided and multiplied again.
double without_noise(double sum) {
  return std::fabs(sum - std::round(sum)) < 1e-12 * sum ? std::round(sum) : sum;
}

// The stored means are those of the unpruned tree, of which `tree` is the top.
Numbers stored_totals(const Model& model, const FlatTree& tree) {
  const Numbers& leaves = model.results.numbers_in("leaves.mean");
  const FlatTree& whole = model.ensemble.largest_tree();
  if (!model.ensemble.combination->is_single_tree() || leaves.size() != whole.leaf_count())
    return {};
  Numbers all(whole.nodes.size()), totals;
  for (size_t i = 0, leaf = 0; i < all.size(); ++i) {
    if (!whole.nodes[i].is_leaf()) continue;
    all[i] = leaves[leaf] * std::ldexp(whole.leaf_weights[leaf], whole.weight_exponent);
    ++leaf;
  }
  sum_upwards(whole, all);
  std::vector<size_t> twins(tree.nodes.size());
  for (size_t i = 0; i < twins.size(); ++i) {
    totals.push_back(all[twins[i]]);
    if (tree.nodes[i].is_leaf()) continue;
    if (whole.nodes[twins[i]].is_leaf()) return {};
    twins[i + 1] = twins[i] + 1;
    twins[i + tree.nodes[i].link] = twins[i] + whole.nodes[twins[i]].link;
  }
  return totals;
}

}  // namespace

NodeExposure::NodeExposure(const Model& model, const FlatTree& tree,
                           const NodeStatistics& statistics) {
  const Ensemble& ensemble = model.ensemble;
  const bool is_survival = ensemble.leaves_have_curves();
  if (!is_survival && !(ensemble.outcome.has_offset && ensemble.trees_predict_y())) return;
  Numbers weights = statistics.weight;
  for (double& weight : weights) weight = std::ldexp(weight, tree.weight_exponent);
  exposure = is_survival ? stored_totals(model, tree) : weights;
  if (is_survival) {
    events.resize(weights.size());
    for (size_t i = 0; i < events.size(); ++i) {
      for (const auto& [code, share] : tree.entries_of(tree.nodes[i]))
        events[i] += code % 2 == 0 ? share * weights[i] : 0;
    }
    sum_upwards(tree, events);
  } else if (model.parameters.find("monotonic_cst")) {
    events = stored_totals(model, tree);
  } else {
    for (size_t i = 0; i < weights.size(); ++i) events.push_back(statistics.value[i] * weights[i]);
  }
  for (double& sum : events) sum = without_noise(sum);
  for (double& sum : exposure) sum = without_noise(sum);
}

}  // namespace vectorforge
