#pragma once

#include "../data/table.hpp"
#include "../support/thread_pool.hpp"

namespace vectorforge {

// Of the values that a column has. With an infinite one, `mean` and `sd` mean nothing.
struct Moments {
  double count = 0, mean = 0;
  double sd = 0;  // with n - 1
  double lowest = kInfinity, highest = -kInfinity;
};

// The same bits for any layout of the table and any number of threads. A constant column has its
// value as the mean, and an sd of exactly 0.
std::vector<Moments> column_moments(const Table& table, const Runtime& runtime);

}  // namespace vectorforge
