// Finding where values fall among some ascending limits, such as thresholds or the ends of bins.
#pragma once

#include "sort_key.hpp"

namespace vectorforge {

// A value's sort key looks up a place at or just before its own, and a short search without
// branches finishes the job.
class Limits {
 public:
  Limits() = default;
  explicit Limits(const Numbers& ascending);

  // Writes 0 for a missing value, and for any other 1 plus the number of limits below it.
  void locate(const double* values, size_t count, u32* places) const;

 private:
  Numbers limits_;  // counted from 1, and followed by infinities for the search to run into
  SortKey key_;
  std::vector<u32> starts_;  // by key
  int steps_ = 0;            // a place is under 2^steps past its start
};

}  // namespace vectorforge
