#include "log_link.hpp"

namespace vectorforge {

double initial_log_mean(const Objective& objective, const ScoredRows& rows, const Weights& weights,
                        double power) {
  constexpr double kLeast = std::numeric_limits<double>::min();
  if (rows.offsets.empty()) return portable_log(std::max(target_mean(rows, weights), kLeast));
  // For exposures t, the best rate is the sum of y t^(1 - power) over that of t^(2 - power).
  Numbers exposures = rows.offsets, factors = rows.offsets;
  for (double& factor : factors) factor *= 1 - power;
  for (Numbers* logs : {&exposures, &factors})
    choose_kernels().exponentiate({logs->data(), rows.count});
  const double observed = sum_over_rows(rows, weights, [&](size_t row) {
    return weights[row] * objective.scaled(rows.values[row]) * factors[row];
  });
  const double exposed = sum_over_rows(
      rows, weights, [&](size_t row) { return weights[row] * exposures[row] * factors[row]; });
  return portable_log(std::max(observed / exposed, kLeast)) - portable_log(objective.scaled(1));
}

Numbers log_ratios(const ScoredRows& rows, RowRange range) {
  Numbers logs(rows.values + range.begin, rows.values + range.end);
  choose_kernels().take_logarithms({logs.data(), logs.size()});
  for (size_t i = 0; i < logs.size(); ++i) logs[i] -= rows.scores[range.begin + i];
  return logs;
}

double initial_mean(const Objective& objective, const ScoredRows& rows, const Weights& weights) {
  if (rows.offsets.empty()) return objective.scaled(rows.predictions[0]);
  const double sum = sum_over_rows(rows, weights, [&](size_t row) {
    return weights[row] * objective.scaled(rows.predictions[row]);
  });
  return sum / total_weight(rows, weights);
}

double variance_to_mean(const Objective& objective, const ScoredRows& rows,
                        const Weights& weights) {
  const double squares = sum_over_rows(rows, weights, [&](size_t row) {
    const double deviation =
        objective.scaled(rows.values[row]) - objective.scaled(rows.predictions[row]);
    return weights[row] * deviation * deviation;
  });
  const double mean = initial_mean(objective, rows, weights);
  return mean > 0 ? squares / total_weight(rows, weights) / mean : 0;
}

}  // namespace vectorforge
