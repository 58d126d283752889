#include "quantile_function.hpp"

#include "../tree/ordering.hpp"

namespace vectorforge {

QuantileFunction QuantileFunction::of(std::vector<std::pair<double, double>> sample,
                                      Worker& worker) {
  order_interruptibly(sample.size(), worker,
                      [&](auto less) { std::sort(sample.begin(), sample.end(), less); });
  double total = 0;
  for (const auto& [value, weight] : sample) total += weight;
  const double new_weight = total / static_cast<double>(sample.size());

  QuantileFunction function;
  double before = 0;
  for (const auto& point : sample) {
    const double level = (before + (point.second + new_weight) / 2) / (total + new_weight);
    before += point.second;
    const double last = function.empty() ? -1 : function.levels.back();
    if (level - last < std::min(level, 1 - level) / 50 && &point != &sample.back()) continue;
    function.levels.push_back(std::clamp(level, last, 1.0));
    function.values.push_back(point.first + 0.0);
  }
  return function;
}

double QuantileFunction::at(double level) const {
  const auto above = std::upper_bound(levels.begin(), levels.end(), level);
  if (above == levels.begin()) return values.front();
  if (above == levels.end()) return values.back();
  const size_t i = static_cast<size_t>(above - levels.begin());
  const double share = (level - levels[i - 1]) / (levels[i] - levels[i - 1]);
  const double half_step = (values[i] / 2 - values[i - 1] / 2) * share;
  return std::min(values[i - 1] + half_step + half_step, values[i]);
}

}  // namespace vectorforge
