// Feature subsampling: the features that a node searches, and their order.
#pragma once

#include "../../support/random.hpp"

#include <numeric>

namespace vectorforge {

// A feature to search. Of two equal splits, the one with the lower `order` wins.
struct DrawnFeature {
  u32 feature, order;
};

// Draws a node's features without replacement, at a cost that does not grow with the number of
// features.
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
    for (u32 i = 0; shuffled_ && i < drawn_; ++i) pool_[i] = i, pool_[swaps_[i]] = swaps_[i];
    drawn_ = 0, shuffled_ = shuffled, random_ = random;
  }

  // Returns up to `count` more features, and none once all are drawn.
  Span<const DrawnFeature> next(size_t count) {
    const u32 first = drawn_;
    const size_t size = pool_.size();
    drawn_ = static_cast<u32>(std::min(size, first + count));
    // When all are drawn at once, they are returned in column order, which is the fastest to read.
    const bool all = drawn_ - first == size;
    for (u32 i = first; shuffled_ && i < drawn_; ++i) {
      swaps_[i] = i + static_cast<u32>(random_.below(size - i));
      std::swap(pool_[i], pool_[swaps_[i]]);
      picks_[all ? pool_[i] : i] = {pool_[i], i};
    }
    return {picks_.data() + first, drawn_ - first};
  }

 private:
  std::vector<u32> pool_, swaps_;
  std::vector<DrawnFeature> picks_;
  Random random_;
  u32 drawn_ = 0;
  bool shuffled_ = false;
};

// The same draw for a sparse table in which most columns are empty. It follows only the filled
// columns through the shuffle, so an empty one costs a random number if features are drawn, and
// nothing otherwise.
class FilledFeatureDraw {
 public:
  // `filled` is ascending, and must outlive the draw.
  void start(size_t features, const std::vector<u32>& filled, bool shuffled, Random random);

  // Returns the filled features of the next batch of `count` that has any, and none once all are
  // drawn.
  Span<const DrawnFeature> next(size_t count);

 private:
  void shuffle_up_to(size_t end);

  const std::vector<u32>* filled_ = nullptr;
  std::vector<u64> is_filled_;  // a bit for each place in the pool that holds a filled feature
  std::vector<u32> pool_;       // valid only at those places
  std::vector<DrawnFeature> picks_;
  Random random_;
  size_t features_ = 0, drawn_ = 0, returned_ = 0;
  bool shuffled_ = false;
};

}  // namespace vectorforge
