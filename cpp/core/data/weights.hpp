#pragma once

#include "target.hpp"

namespace vectorforge {

// A table with its y and its weights.
struct Examples {
  Table table;
  Response response;
  std::optional<Numbers> weights;
};

// Row weights in a canonical unit, so that scaling them all by a power of two changes nothing.
struct Weights {
  Numbers values;  // empty when every row weighs 1
  // Whole numbers that total at most 2^30, which count exactly as repeated rows would.
  bool whole = true;
  int exponent = 0;  // the user's weights are values * 2^exponent

  static Weights from(Numbers given);

  double operator[](size_t row) const { return values.empty() ? 1 : values[row]; }
};

// The rows that a tree is grown on: those of positive weight.
std::vector<u32> weighted_rows(const Weights& weights, size_t rows);

// The factors that make all classes weigh the same, when each row counts that many times.
Numbers balanced_weights(const Target& target, const Numbers& counts);

// The factor of each class that the parameter `class_weight` asks for.
Numbers class_weights(const Target& target, const Numbers& row_weights, Parameters& parameters);

// Checks `sample_weight`, and multiplies it by the parameter `class_weight`.
// The result is empty when there is neither.
Numbers combine_weights(std::optional<Numbers> sample_weight, size_t rows, const Target& target,
                        Parameters& parameters);

}  // namespace vectorforge
