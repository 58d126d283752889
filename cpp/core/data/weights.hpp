// Row weights, in the form that the trees use.
#pragma once

#include "../support/shard.hpp"
#include "target.hpp"

namespace vectorforge {

// Row weights in a canonical unit, so that scaling them all by a power of two changes nothing.
struct Weights {
  Numbers values;  // empty when every row weighs 1
  // Whether the values are whole numbers that total at most 2^30. Such weights give exactly the
  // tree that repeating the rows would.
  bool whole = true;
  int exponent = 0;  // the user's weights are values * 2^exponent

  static Weights from(Numbers given, const Shard& shard = kWholeTable);

  double operator[](size_t row) const { return values.empty() ? 1 : values[row]; }
};

// The rows of positive weight, which are those that a tree is grown on.
std::vector<u32> weighted_rows(const Weights& weights, size_t rows);

// The factor for each class that gives all classes the same total, when row i counts counts[i]
// times, which is a whole number.
Numbers balanced_weights(const Target& target, const Numbers& counts);

}  // namespace vectorforge
