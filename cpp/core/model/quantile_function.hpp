// The quantiles of a sample, in little space.
#pragma once

#include "../support/record.hpp"
#include "../support/thread_pool.hpp"

namespace vectorforge {

// A rising line through the points (levels[i], values[i]), which is flat beyond its ends.
struct QuantileFunction {
  // Takes (value, weight) pairs. The i-th of n values of equal weight gets the level i / (n + 1),
  // which is the chance that a new value falls below it. Of a large sample, the points that are
  // kept grow as log n, and are densest in the tails.
  static QuantileFunction of(std::vector<std::pair<double, double>> sample, Worker& worker);

  bool empty() const { return levels.empty(); }
  double at(double level) const;

  Numbers levels, values;
};

}  // namespace vectorforge
