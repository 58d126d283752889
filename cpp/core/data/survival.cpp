#include "survival.hpp"

#include "../support/arithmetic.hpp"
#include "weights.hpp"

#include <numeric>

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

Labels with_log_rank_scores(const Labels& labels) {
  const Numbers times = event_times(labels);
  const Weights weights = Weights::from(labels.weights);
  // Weights are summed as integers, so that the scores do not depend on the order of the rows.
  const PowerOfTwo in_steps(weights.whole ? 0 : 90);
  std::vector<u128> totals(time_code_count(times.size()));
  std::vector<u32> codes(labels.rows);
  for (size_t row = 0; row < labels.rows; ++row) {
    const auto later = std::upper_bound(times.begin(), times.end(), labels.target().values()[row]);
    codes[row] = static_cast<u32>(2 * (later - times.begin())) + (labels.events[row] == 0);
    if (weights[row] > 0)
      totals[codes[row]] += static_cast<u128>(std::max(1.0, in_steps(weights[row])));
  }
  Numbers hazards(times.size() + 1);
  u128 at_risk = 0;
  for (size_t j = times.size(); j > 0; --j) {
    at_risk += totals[2 * j] + totals[2 * j + 1];
    hazards[j] = to_double(totals[2 * j]) / to_double(at_risk);
  }
  std::partial_sum(hazards.begin(), hazards.end(), hazards.begin());

  Numbers scores(labels.rows);
  for (size_t row = 0; row < labels.rows; ++row)
    scores[row] = labels.events[row] - hazards[codes[row] / 2];
  Labels result = labels.with_target(Target(std::move(scores)));
  result.target().is_survival = true, result.time_codes = std::move(codes);
  return result;
}

}  // namespace vectorforge
