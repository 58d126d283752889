#include "taming.hpp"

namespace vectorforge {

namespace {

// A smaller table has too few ordinary rows to set limits by.
constexpr size_t kLeastRows = 50;
// The limits of y lie this many times the range of the other rows beyond it.
constexpr double kReachOfY = 3;
// The limit of a weight is this many times the heaviest of the other rows.
constexpr double kReachOfWeight = 30;

bool has_squared_error(const FitContext& fit) {
  const Parameters& parameters = fit.parameters;
  if (fit.target().mode() != Mode::regression || !fit.labels.offsets.empty()) return false;
  return parameters.has("loss") ? parameters.is_word("loss", "squared_error")
                                : !parameters.has("quantile");
}

}  // namespace

std::optional<Labels> tame_extremes(const FitContext& fit) {
  const Labels& labels = fit.labels;
  const Shard& shard = *labels.shard;
  const std::vector<u32> rows = weighted_rows({labels.weights}, labels.rows);
  const size_t count = shard.total(rows.size());
  if (count < kLeastRows) return std::nullopt;
  // This many rows at each end are too few to learn a pattern from.
  const size_t few = std::clamp<size_t>(count / 10'000, 2, 10);

  // The lowest and the highest of the values, but for those few.
  const auto inner_range = [&](const Numbers& values) {
    Numbers own;
    for (const u32 row : rows) own.push_back(values[row]);
    const auto kept = static_cast<std::ptrdiff_t>(std::min(few + 1, own.size()));
    Numbers low(static_cast<size_t>(kept)), high = low;
    std::partial_sort_copy(own.begin(), own.end(), low.begin(), low.end());
    std::partial_sort_copy(own.begin(), own.end(), high.begin(), high.end(), std::greater());
    low = shard.all_gather(low), high = shard.all_gather(high);
    std::sort(low.begin(), low.end()), std::sort(high.rbegin(), high.rend());
    return std::pair(low[few], high[few]);
  };
  const auto clamp_all = [&](Numbers& values, double low, double high) {
    bool is_kept = true;
    for (const u32 row : rows)
      is_kept &= values[row] >= low && values[row] <= high,
          values[row] = std::clamp(values[row], low, high);
    return !shard.all(is_kept);
  };

  Numbers weights = labels.weights, y;
  const bool tames_weights =
      !weights.empty() && clamp_all(weights, 0, kReachOfWeight * inner_range(weights).second);
  bool tames_y = false;
  if (has_squared_error(fit)) {
    y.assign(fit.target().values(), fit.target().values() + labels.rows);
    const auto [low, high] = inner_range(y);
    const double reach = kReachOfY * (high - low);
    tames_y = reach > 0 && clamp_all(y, low - reach, high + reach);
  }
  if (!tames_weights && !tames_y) return std::nullopt;
  Labels tamed = labels;
  tamed.weights = std::move(weights);
  if (!tames_y) return tamed;
  // The range sets the unit of the losses, which stays that of the whole y.
  tamed.target() = Target(std::move(y));
  tamed.target().lowest = fit.target().lowest, tamed.target().highest = fit.target().highest;
  return tamed;
}

}  // namespace vectorforge
