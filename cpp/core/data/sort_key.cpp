#include "sort_key.hpp"

namespace vectorforge {

SortKey::SortKey(Numbers sample, int bits) : bits_(bits) {
  if (!sample.empty()) centre_ = sample[sample.size() / 2];
  for (double& value : sample) value = std::fabs(value - centre_);
  std::sort(sample.begin(), sample.end());
  sample.erase(sample.begin(), std::upper_bound(sample.begin(), sample.end(), 0.0));
  if (sample.empty()) sample = {1};
  knee_ = std::min(sample[sample.size() / 4], 1e300);
  const double reach = 8 * sample[(sample.size() - 1) * 99 / 100];
  const u64 span = bit_cast<u64>(reach + knee_) - bit_cast<u64>(knee_);
  shift_ = std::max(0, bit_width(span) - (bits_ - 1));
}

void SortKey::encode(const double* values, size_t count, u32* keys) const {
  const SortKey key = *this;
  const u64 half = u64{1} << (bits_ - 1), knee_bits = bit_cast<u64>(knee_);
  // The distance is capped as a double, since every instruction set has that minimum for vectors.
  const double cap =
      bit_cast<double>(std::min(knee_bits + ((half - 1) << shift_), bit_cast<u64>(kInfinity)));
  for (size_t i = 0; i < count; ++i) {
    const double offset = values[i] - key.centre_;
    const double distance = std::min(cap, std::fabs(offset) + key.knee_);
    const u64 steps = (bit_cast<u64>(distance) - knee_bits) >> key.shift_;
    const u64 negative = bit_cast<u64>(offset) >> 63;
    const u64 missing = (bit_cast<u64>(kInfinity) - bit_cast<u64>(std::fabs(offset))) >> 63;
    keys[i] = static_cast<u32>((half + (steps ^ -negative) + negative) & (missing - 1));
  }
}

}  // namespace vectorforge
