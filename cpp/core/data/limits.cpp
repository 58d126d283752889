#include "limits.hpp"

#include <numeric>

namespace vectorforge {

Limits::Limits(const Numbers& ascending) : limits_{-kInfinity} {
  Numbers finite;
  std::copy_if(ascending.begin(), ascending.end(), std::back_inserter(finite),
               [](double limit) { return std::isfinite(limit); });
  const int bits = std::min(20, bit_width(ascending.size()) + 4);
  key_ = SortKey(std::move(finite), bits);
  std::vector<u32> keys(ascending.size());
  key_.encode(ascending.data(), keys.size(), keys.data());
  starts_.resize((size_t{1} << bits) + 1);
  for (const u32 key : keys) steps_ = std::max(steps_, bit_width(++starts_[key + 1]));
  starts_[1] = 1;  // Key 0 is that of a missing value.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  limits_.insert(limits_.end(), ascending.begin(), ascending.end());
  limits_.resize(limits_.size() + (size_t{1} << steps_), kInfinity);
}

void Limits::locate(const double* values, size_t count, u32* places) const {
  key_.encode(values, count, places);
  const u32* starts = starts_.data();
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) places[i] = starts[places[i]];
  for (int step = steps_; step-- > 0;) {
    const double* probes = limits_.data() + (size_t{1} << step) - 1;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) places[i] += u32{values[i] > probes[places[i]]} << step;
  }
}

}  // namespace vectorforge
