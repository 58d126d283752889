// The mean, standard deviation and range of each column.
#pragma once

#include "../data/table.hpp"
#include "../support/thread_pool.hpp"

namespace vectorforge {

// Statistics of a column's non-missing values. If one is infinite, `mean` and `sd` are meaningless.
struct Moments {
  double count = 0, mean = 0;
  double sd = 0;  // the sample standard deviation, with divisor n - 1
  double lowest = kInfinity, highest = -kInfinity;
};

// The result is bit-identical for any layout of the table and any number of threads. A constant
// column has its value as the mean, and an sd of exactly 0.
std::vector<Moments> column_moments(const Table& table, const Runtime& runtime);

}  // namespace vectorforge
