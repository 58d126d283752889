#include "feature_draw.hpp"

#include <algorithm>

namespace vectorforge {

void FilledFeatureDraw::start(size_t features, const std::vector<u32>& filled, bool shuffled,
                              Random random) {
  filled_ = &filled, features_ = features, shuffled_ = shuffled, random_ = random;
  drawn_ = returned_ = 0;
  if (!shuffled) return;
  pool_.resize(features), is_filled_.assign(divide_up(features, 64), 0);
  for (const u32 j : filled) pool_[j] = j, is_filled_[j / 64] |= u64{1} << j % 64;
}

Span<const DrawnFeature> FilledFeatureDraw::next(size_t count) {
  const std::vector<u32>& filled = *filled_;
  picks_.clear();
  while (count > 0 && picks_.empty() && returned_ < filled.size()) {
    const size_t end = std::min(features_, drawn_ + count);
    if (shuffled_) {
      shuffle_up_to(end);
    } else {
      for (size_t k = returned_; k < filled.size() && filled[k] < end; ++k)
        picks_.push_back({filled[k], filled[k]});
    }
    drawn_ = end, returned_ += picks_.size();
  }
  return {picks_.data(), picks_.size()};
}

// These are the swaps of FeatureDraw::next. A swap of two empty columns changes nothing.
void FilledFeatureDraw::shuffle_up_to(size_t end) {
  Random random = random_;  // A copy stays in a register.
  u64* bits = is_filled_.data();
  const size_t features = features_;
  for (size_t i = drawn_; i < end; ++i) {
    const size_t other = i + random.below(features - i);
    const u64 here = bits[i / 64] >> i % 64 & 1, there = bits[other / 64] >> other % 64 & 1;
    if (!(here | there)) continue;
    if (there) picks_.push_back({pool_[other], static_cast<u32>(i)});
    pool_[other] = pool_[i], bits[other / 64] ^= (here ^ there) << other % 64;
  }
  random_ = random;
}

}  // namespace vectorforge
