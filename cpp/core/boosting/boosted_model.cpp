#include "boosted_model.hpp"

namespace vectorforge {

BoostedModel::BoostedModel(const Objective& objective, const Numbers& initial_scores,
                           const Target& target) {
  for (const double score : initial_scores) lowest_.push_back(objective.to_model(score));
  highest_ = lowest_;
  const Numbers quantiles = objective.outputs() > 1 ? objective.quantiles() : Numbers{};
  ensemble_ = start_ensemble(ScoreSum(objective.link(), lowest_, quantiles), nullptr,
                             target.classes.size());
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
