#include "survival.hpp"

#include <algorithm>

namespace vectorforge {

Numbers event_times(const Labels& labels) {
  Numbers times;
  for (size_t row = 0; row < labels.events.size(); ++row) {
    if (labels.events[row] == 1 && (labels.weights.empty() || labels.weights[row] > 0))
      times.push_back(labels.target().values()[row] + 0.0);
  }
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

Labels with_time_codes(const Labels& labels) {
  const Numbers times = event_times(labels);
  Numbers codes(labels.rows);
  for (size_t row = 0; row < labels.rows; ++row) {
    const auto later = std::upper_bound(times.begin(), times.end(), labels.target().values()[row]);
    codes[row] = static_cast<double>(2 * (later - times.begin()) + (labels.events[row] == 0));
  }
  Labels result = labels.with_target(Target(std::move(codes)));
  result.target().is_survival = true;
  return result;
}

}  // namespace vectorforge
