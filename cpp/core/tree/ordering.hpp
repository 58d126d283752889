// Sorting and selecting in a way that Ctrl-C can interrupt.
#pragma once

#include "weighted.hpp"

namespace vectorforge {

// This many values are sorted in about a tenth of a second.
inline constexpr size_t kMostValuesUninterrupted = size_t{1} << 20;

// Calls order(less), which sorts or selects among `count` values with the comparison that it is
// given. An interruptible comparison is a tenth slower, so only long jobs get one.
template <class Order>
void order_interruptibly(size_t count, Worker& worker, Order order) {
  count > kMostValuesUninterrupted ? order(interruptible_less(worker)) : order(std::less<>());
}

}  // namespace vectorforge
