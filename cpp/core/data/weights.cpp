#include "weights.hpp"

#include "../support/arithmetic.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// The exponent of the lowest bit that is set in a positive double.
int lowest_bit(double value) {
  const u64 bits = bit_cast<u64>(value), hidden = u64{1} << 52;
  return std::max(exponent_above(value), -1021) - 53 + __builtin_ctzll(bits | hidden);
}

}  // namespace

Numbers balanced_weights(const Target& target, const Numbers& counts) {
  Words totals(target.classes.size());
  for (size_t row = 0; row < counts.size(); ++row)
    totals[target.class_of[row]] += static_cast<u64>(counts[row]);
  Numbers weights;
  for (const u64 total : totals) weights.push_back(static_cast<double>(total));
  double rows = 0, present = 0;
  for (const double weight : weights) rows += weight, present += weight > 0;
  for (double& weight : weights) weight = weight > 0 ? rows / (present * weight) : 0;
  return weights;
}

Weights Weights::from(Numbers given, const Shard& shard) {
  Weights weights;
  if (given.empty()) return weights;
  double largest = 0;
  int unit = std::numeric_limits<int>::max();
  for (const double weight : given) {
    largest = std::max(largest, weight);
    if (weight > 0) unit = std::min(unit, lowest_bit(weight));
  }
  largest = shard.all_max(largest), unit = static_cast<int>(shard.all_min(unit));
  double total = 0;  // exact up to the limit of 2^30 below
  const PowerOfTwo in_units(-unit);
  for (const double weight : given) total += in_units(weight);
  const Numbers totals = shard.each(total);
  weights.whole = std::accumulate(totals.begin(), totals.end(), 0.0) <= 0x1p30;
  weights.exponent = weights.whole ? unit : exponent_above(largest);
  const PowerOfTwo scale(-weights.exponent);
  for (double& weight : given) weight = scale(weight);
  const auto is_one = [](double weight) { return weight == 1; };
  if (!shard.all(std::all_of(given.begin(), given.end(), is_one)))
    weights.values = std::move(given);
  return weights;
}

std::vector<u32> weighted_rows(const Weights& weights, size_t rows) {
  std::vector<u32> kept(rows);
  size_t count = 0;
  for (size_t row = 0; row < rows; ++row) {
    kept[count] = static_cast<u32>(row);
    count += weights[row] > 0;
  }
  kept.resize(count);
  return kept;
}

}  // namespace vectorforge
