#pragma once

#include "../../support/random.hpp"

#include <numeric>

namespace vectorforge {

// A feature to search. Of two equal splits, the one with the lower `order` wins.
struct DrawnFeature {
  u32 feature, order;
};

// Deals a node's features without replacement, at a cost that does not grow with their number.
class FeatureDraw {
 public:
  // Without `shuffled`, features come in column order.
  void start(size_t features, bool shuffled, Random random) {
    if (pool_.size() != features) {
      pool_.resize(features), swaps_.resize(features), picks_.resize(features);
      std::iota(pool_.begin(), pool_.end(), 0u);
      for (u32 j = 0; j < features; ++j) picks_[j] = {j, j};
    }
    // Every node starts from the same pool, so a draw depends on the node's stream alone.
    for (u32 i = 0; shuffled_ && i < dealt_; ++i) pool_[i] = i, pool_[swaps_[i]] = swaps_[i];
    dealt_ = 0, shuffled_ = shuffled, random_ = random;
  }

  // Up to `count` more features, and none once all are dealt.
  Span<const DrawnFeature> next(size_t count) {
    const u32 first = dealt_;
    const size_t size = pool_.size();
    dealt_ = static_cast<u32>(std::min(size, first + count));
    // When all are dealt at once, column order is the quickest to read.
    const bool all = dealt_ - first == size;
    for (u32 i = first; shuffled_ && i < dealt_; ++i) {
      swaps_[i] = i + static_cast<u32>(random_.below(size - i));
      std::swap(pool_[i], pool_[swaps_[i]]);
      picks_[all ? pool_[i] : i] = {pool_[i], i};
    }
    return {picks_.data() + first, dealt_ - first};
  }

 private:
  std::vector<u32> pool_, swaps_;
  std::vector<DrawnFeature> picks_;
  Random random_;
  u32 dealt_ = 0;
  bool shuffled_ = false;
};

}  // namespace vectorforge
