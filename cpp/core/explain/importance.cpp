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

Record permutation_importance(const Model& model) {
  const auto* stored = std::get_if<Numbers>(model.results.find("oob.importance"));
  if (!stored || stored->size() != model.schema.features.size()) {
    throw InputError(
        "permutation importance needs rows X and y to shuffle, or a RandomForest fitted with "
        "oob_importance on");
  }
  Numbers errors = model.results.numbers_in("oob.standard_error");
  if (errors.size() != stored->size()) errors.assign(stored->size(), kMissing);
  Record result;
  result.numbers("importance") = *stored, result.numbers("standard_error") = std::move(errors);
  return result;
}

double standard_error_of_mean(const Numbers& values, size_t count) {
  if (count < 2) return kMissing;
  // The unit keeps the squares of very large or small losses within a double's range.
  double unit = 0, mean = 0;
  for (const double value : values) unit = std::max(unit, std::fabs(value));
  if (unit == 0) return 0;
  const double size = static_cast<double>(count);
  for (const double value : values) mean += value / unit / size;
  double squares = static_cast<double>(count - values.size()) * mean * mean;
  for (const double value : values) squares += (value / unit - mean) * (value / unit - mean);
  return unit * std::sqrt(squares / (size - 1) / size);
}

}  // namespace vectorforge
