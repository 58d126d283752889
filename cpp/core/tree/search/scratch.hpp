// The scratch memory of the split search.
#pragma once

#include "../../support/buffer.hpp"
#include "../../support/kernels/kernels.hpp"
#include "category_effects.hpp"
#include "feature_draw.hpp"
#include "sparse_cells.hpp"

namespace vectorforge {

// A bucket that may hold a better cut than the best so far, and the most that it could score.
struct OpenBucket {
  u32 bucket;
  double score_bound;
};

// The rows of one category, among a node's rows in order of rank.
struct Group {
  u32 rank, begin, end;
  bool goes_left;
  i64 weight, order_sum;
};

// One worker's scratch memory. It serves every scorer, and is also used when the worker helps to
// search another worker's node.
struct alignas(64) SearchScratch {
  FilledFeatureDraw filled_draw;
  FeatureDraw draw;
  Lanes<u32> lanes[kLaneRows + 8] = {};
  Lanes<float> estimates[kLaneRows] = {};
  i32 words[kLaneRows] = {};  // the sweep words of this worker's own node
  Buffer<u64> items, spare, bins;
  Buffer<i64> tallies;
  Buffer<u32> bin_rows;
  Buffer<u8> wanted;
  std::vector<OpenBucket> open_buckets;
  std::vector<Group> groups;
  std::vector<CategoryTotals> category_totals;
  EffectScratch sorting_effects;
  // For a sparse table: the cells of this worker's node, and the bin of all its rows once needed.
  SparseCells cells;
  std::vector<u64> node_bin;
};

}  // namespace vectorforge
