// The buckets of the histogram search, each of which is a range of adjacent ranks.
#pragma once

#include "../splitter.hpp"

namespace vectorforge {

// The ranks from `first` on, which wrap round from the highest u32 to 0.
struct RankSpan {
  u32 first, last_offset;

  bool holds(u32 rank) const { return rank - first <= last_offset; }
};

// How one feature's ranks are bucketed in one node. Bucket 0 is for missing values. The layout
// affects only speed: ranks outside the expected range fall in the first or the last bucket.
struct Buckets {
  i32 low;  // below 1 where that gives rank 1 a bucket of its own
  u32 shift, last;
  bool exact;  // one rank in each bucket

  u32 count() const { return last + 2; }
  u32 of_present(u32 rank) const {
    return 1 + std::min(static_cast<u32>(std::max(static_cast<i32>(rank) - low, 0)) >> shift, last);
  }
  // A cut at this rank sends the bucket and those before it left.
  u32 top_rank(u32 bucket) const {
    return bucket > last ? kTopRank : static_cast<u32>(low) + (bucket << shift) - 1;
  }
  bool may_mix_ranks(u32 bucket) const {
    return bucket == 1 ? top_rank(1) > 1 : shift > 0 || bucket > last;
  }
  // A span with every rank of the marked buckets, of which there must be one. It leaves out the
  // longest run of other buckets, which may be the two ends taken together.
  RankSpan span_of(const u8* marks) const;

  static constexpr u32 kTopRank = 0x7ffffffe;
};

// Whether a bucket may hold several ranks, so that the search needs score bounds. In smaller nodes,
// a histogram is only used with a bucket for each rank.
inline bool needs_score_bounds(size_t rows, const TreeOptions& options) {
  return rows > kLaneRows || options.strategy == Strategy::histogram;
}

// The most buckets that are worth filling and scanning in a node, when a bin has `words` 64-bit
// words.
size_t bucket_budget(size_t rows, size_t words);

// Lays out the buckets of each lane, from a few of the node's rows.
void plan_buckets(const BuildContext& context, Span<const u32> rows, Span<const DrawnFeature> picks,
                  const LaneSource& source, size_t words, Buckets* plans);

}  // namespace vectorforge
