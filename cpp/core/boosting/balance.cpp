#include "balance.hpp"

namespace vectorforge {

void Balance::apply(const Weights& weights, Ensemble& ensemble, History& history, Worker& worker) {
  if (!observed_) return;
  const auto total = [&](auto value) {
    return sum_over_rows(kept_, weights, [&](size_t row) { return weights[row] * value(row); });
  };
  const double observed = total([&](size_t row) { return objective_.scaled(observed_[row]); });
  const double shift = objective_.link() == Link::log
                           ? portable_log(observed / total([&](size_t row) {
                                            return objective_.scaled(kept_.predictions[row]);
                                          }))
                           : (observed - total([&](size_t row) { return kept_.scores[row]; })) /
                                 total_weight(kept_, weights);
  if (!std::isfinite(shift)) return;
  for (FlatNode& node : ensemble.trees.back().nodes) {
    if (node.is_leaf()) node.value += objective_.to_model(shift);
  }
  for (double& score : kept_.scores) score += shift;
  update_predictions(objective_, kept_, worker);
  history.add_training(kept_, weights, worker);
  history.training[ensemble.rounds()] = history.training.back(), history.training.pop_back();
}

}  // namespace vectorforge
