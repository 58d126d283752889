#include "importance.hpp"

#include "../tree/statistics.hpp"

#include <numeric>

namespace vectorforge {

Numbers impurity_importance(const Ensemble& ensemble, const Schema& schema) {
  const auto total = [](const Numbers& values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
  };
  Numbers importance(ensemble.features.size(schema));
  for (size_t t = 0; t < ensemble.trees.size(); ++t) {
    const double gain = total(ensemble.trees[t].gains);
    if (gain > 0x1p-900)
      add_gains(ensemble.trees[t], ensemble.combination->gain_scale(t, gain), importance);
  }
  ensemble.features.for_each_share([&](size_t column, size_t feature, double share) {
    importance[column] += share * importance[feature];
  });
  importance.resize(schema.features.size());
  const double sum = total(importance);
  for (double& value : importance) value = sum > 0 ? value / sum : 0;
  return importance;
}

Numbers permutation_importance(const Model& model) {
  const auto* stored = std::get_if<Numbers>(model.results.find("oob.importance"));
  if (!stored || stored->size() != model.schema.features.size()) {
    throw InputError(
        "permutation importance needs rows X and y to shuffle, or a RandomForest fitted with "
        "oob_importance on");
  }
  return *stored;
}

}  // namespace vectorforge
