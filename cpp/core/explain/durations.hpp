// Lengths of time, which the core holds in seconds, in the unit that suits their size.
#pragma once

#include "../tree/flat_tree.hpp"

namespace vectorforge {

struct TimeUnit {
  const char* name;  // in the singular
  double seconds;
};

// The largest unit, up to a day, of which there is at least one in so many seconds.
TimeUnit unit_for(double seconds);

// The threshold of a split on durations, such as "2.5 days". The splits on one column share the
// unit of their median threshold near the root, so that a reader can compare them.
std::string duration_threshold(const FlatTree& tree, const FlatNode& split, int digits);

}  // namespace vectorforge
