// Short integer keys that keep the order of a column's values.
#pragma once

#include "../support/record.hpp"

namespace vectorforge {

// A non-decreasing map from doubles to short keys, with 0 for NaN. It is linear near the median and
// logarithmic far from it, so that offsets, skew and outliers all leave the keys well spread.
class SortKey {
 public:
  SortKey() = default;
  // The sample's values must be finite. The keys are below 2^bits.
  SortKey(Numbers sorted_sample, int bits);

  void encode(const double* values, size_t count, u32* keys) const;
  int bits() const { return bits_; }

 private:
  double centre_ = 0, knee_ = 1;
  int shift_ = 0, bits_ = 32;
};

}  // namespace vectorforge
