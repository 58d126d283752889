#include "boosted_model.hpp"

#include "../criteria/registry.hpp"

namespace vectorforge {

BoostedModel::BoostedModel(const Objective& objective, const Numbers& initial_scores,
                           const Target& target)
    : ensemble_(start_ensemble(Method::boosting, make_criterion({"squared_error"}),
                               target.classes.size())) {
  ensemble_.link = objective.link();
  if (objective.outputs() > 1) ensemble_.quantiles = objective.quantiles();
  for (const double score : initial_scores)
    ensemble_.initial_scores.push_back(objective.to_model(score));
  lowest_ = highest_ = ensemble_.initial_scores;
}

void BoostedModel::add(FlatTree tree) {
  double least = kInfinity, most = -kInfinity;
  for (const FlatNode& node : tree.nodes) {
    if (node.is_leaf()) least = std::min(least, node.value), most = std::max(most, node.value);
  }
  const size_t output = ensemble_.trees.size() % lowest_.size();
  if (!std::isfinite(lowest_[output] += least) || !std::isfinite(highest_[output] += most)) {
    throw InputError(
        "a prediction could be too large for a float; rescale y, or lower learning_rate");
  }
  ensemble_.trees.push_back(std::move(tree));
}

Ensemble BoostedModel::finish(size_t rounds) {
  ensemble_.trees.resize(rounds * ensemble_.trees_per_round());
  return std::move(ensemble_);
}

}  // namespace vectorforge
