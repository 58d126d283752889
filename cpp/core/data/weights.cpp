#include "weights.hpp"

#include "../support/arithmetic.hpp"
#include "../support/text.hpp"

namespace vectorforge {

namespace {

// The exponent of the lowest bit that is set in a positive double.
int lowest_bit(double value) {
  const u64 bits = bit_cast<u64>(value), hidden = u64{1} << 52;
  return std::max(exponent_above(value), -1021) - 53 + __builtin_ctzll(bits | hidden);
}

bool is_weight(double value) { return value >= 0 && value < kInfinity; }

}  // namespace

Numbers balanced_weights(const Target& target, const Numbers& counts) {
  Numbers weights(target.classes.size());
  for (size_t row = 0; row < counts.size(); ++row) weights[target.class_of[row]] += counts[row];
  double rows = 0, present = 0;
  for (const double weight : weights) rows += weight, present += weight > 0;
  for (double& weight : weights) weight = weight > 0 ? rows / (present * weight) : 0;
  return weights;
}

Numbers class_weights(const Target& target, const Numbers& row_weights, Parameters& parameters) {
  const size_t count = target.classes.size();
  if (!target.is_classification()) reject_for_mode(parameters, "class_weight", target);
  if (parameters.is_text("class_weight", "balanced")) {
    parameters.kept.texts("class_weight") = {"balanced"};
    Numbers counts;
    for (const double weight : row_weights) counts.push_back(weight > 0);
    return balanced_weights(target, counts);
  }
  const Numbers weights = parameters.per_slot(
      "class_weight", count, "class", 1, [&](const auto& key) { return target.classes.find(key); });
  if (!std::all_of(weights.begin(), weights.end(), is_weight)) {
    parameters.reject("class_weight", "finite and not negative");
  }
  return weights;
}

Weights Weights::from(Numbers given) {
  Weights weights;
  if (given.empty()) return weights;
  double largest = 0;
  int unit = std::numeric_limits<int>::max();
  for (const double weight : given) {
    largest = std::max(largest, weight);
    if (weight > 0) unit = std::min(unit, lowest_bit(weight));
  }
  double total = 0;  // exact for as long as it is under the limit
  const PowerOfTwo in_units(-unit);
  for (const double weight : given) total += in_units(weight);
  weights.whole = total <= 0x1p30;
  weights.exponent = weights.whole ? unit : exponent_above(largest);
  const PowerOfTwo scale(-weights.exponent);
  for (double& weight : given) weight = scale(weight);
  const auto is_one = [](double weight) { return weight == 1; };
  if (!std::all_of(given.begin(), given.end(), is_one)) weights.values = std::move(given);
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

Numbers combine_weights(std::optional<Numbers> sample_weight, size_t rows, const Target& target,
                        Parameters& parameters) {
  const bool by_class = parameters.has("class_weight");
  if (!sample_weight && !by_class) return {};
  Numbers weights = sample_weight ? std::move(*sample_weight) : Numbers(rows, 1);
  if (weights.size() != rows) {
    throw InputError("X has " + counted(rows, "row", "rows") + ", but sample_weight has " +
                     counted(weights.size(), "value", "values"));
  }
  const Numbers factors = by_class ? class_weights(target, weights, parameters) : Numbers{};
  bool any_positive = false;
  for (size_t row = 0; row < rows; ++row) {
    double& weight = weights[row];
    if (by_class && is_weight(weight)) weight *= factors[target.class_of[row]];
    if (!is_weight(weight)) {
      throw InputError("sample_weight must be finite and not negative, but row " +
                       std::to_string(row + 1) + " (counting from 1) has " +
                       (std::isnan(weight) ? "a missing value" : format_number(weight)));
    }
    any_positive |= weight > 0;
  }
  if (!any_positive) {
    throw InputError(std::string(by_class ? "class_weight" : "sample_weight") +
                     " leaves every row with a weight of zero; at least one must be positive");
  }
  return weights;
}

}  // namespace vectorforge
