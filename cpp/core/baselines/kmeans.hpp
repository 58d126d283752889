// K-means clustering.
#pragma once

#include "numeric.hpp"

namespace vectorforge {

struct ClusterOptions {
  size_t k, restarts, max_iterations;
  double tolerance;  // a run ends when the centres' total squared movement is at most this
  u64 seed;
};

struct Clusters {
  Numbers centres;  // row by row, in the order of each cluster's first row
  Numbers labels;
  double inertia = kInfinity;
  size_t iterations = 0;
};

// The best of several runs of Lloyd's algorithm from greedy k-means++ starts. `exponent` is that of
// the table's largest magnitude, and the tolerance is in units of 4^exponent.
Clusters find_clusters(const NumericTable& table, int exponent, const ClusterOptions& options,
                       const Runtime& runtime);

// Each row's nearest centre. A tie goes to the first.
Numbers assign_clusters(const NumericTable& table, Numbers centres, const Runtime& runtime);

}  // namespace vectorforge
