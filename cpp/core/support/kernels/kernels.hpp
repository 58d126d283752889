// The vector kernels, chosen at run time.
//
// Vectors run across features, not along rows: each of eight *lanes* holds one feature's ranks for
// the same rows. Sorting and prefix sums then need no shuffles. Rank 0 is a missing value.
#pragma once

#include "../basics.hpp"

namespace vectorforge {

inline constexpr size_t kLanes = 8;

template <class T>
struct alignas(32) Lanes {
  T lane[kLanes];
};

// A lane key has a rank in its high bits, and the row's position in its node in the low
// kPositionBits. Its sign bit is flipped, because only signed comparisons exist in every
// instruction set.
inline constexpr int kPositionBits = 8;
inline constexpr size_t kLaneRows = size_t{1} << kPositionBits;
inline constexpr u32 kLaneRanks = (u32{1} << (32 - kPositionBits)) - 1;
inline constexpr u32 kSignBit = u32{1} << 31;

// Where the lanes' features lie: lane j of a row is at ranks[row * stride + offsets[j]].
struct LaneSource {
  const u32* ranks;
  size_t stride;
  size_t offsets[kLanes];
  size_t count;
  bool adjacent;
  bool is_far;             // whether the rows are likely out of cache, so prefetching pays
  size_t lowest, highest;  // of the offsets
};

// Maps a rank to base + width * bucket. Bucket 0 is for missing values, and a present rank is in
// bucket 1 + clamp((rank - low) >> shift, 0, last).
struct Bucketing {
  Lanes<u32> low, shift, last, base;
  u32 width;
};

// Each row's word packs its deviation from the node's mean in the high bits, and its weight in the
// low `weight_bits`.
struct SweepInput {
  const i32* words;
  int weight_bits;
  i32 total_weight;
  i32 min_rows;
};

// Which rows go left, by rank.
struct Cut {
  u32 rank = 0;
  bool missing_left = false;
};

// What is known of a node's rows once the first `count` are partitioned.
struct Partition {
  size_t count = 0, left_count = 0;
  bool saw_missing = false;
  // The rows with the nearest values below and above the cut, as rank << 32 | row, so that one
  // comparison selects both.
  u64 below = 0, above = ~u64{0};

  // False when every non-missing value went left.
  bool has_above() const { return above >> 32 < kNoRank; }
  static constexpr i32 kNoRank = 0x7fffffff;
};

// Kernels::screen compares this many queries with this many rows at a time.
inline constexpr size_t kScreenQueries = 32, kScreenRows = 4;

// Kernels::descend takes this many rows, each of which has one byte in every plane.
inline constexpr size_t kByteRows = 256;

// A split of a tree of up to 256 leaves. A row goes right if its byte, masked and then read as
// signed, is above the threshold.
struct ByteTest {
  u32 offset;  // of its plane
  u8 mask, threshold;
  u8 first_leaf, left_leaves;  // the number of its leftmost leaf, and how many lie on its left
};

struct Kernels {
  const char* name;

  // Fetches the ranks of the first `count` rows, and prefetches for those that follow.
  void (*gather)(const LaneSource& source, Span<const u32> rows, size_t count, Lanes<u32>* ranks);

  // Turns ranks into lane keys and sorts each lane. Needs room for kLaneRows + 8 entries.
  void (*sort)(Lanes<u32>* ranks, size_t count, size_t lanes);

  // Estimates deviation^2 / (left weight * right weight) for the cut after each sorted key, with
  // missing values on their better side, or -1 where there is no legal cut. `best` is the maximum.
  void (*sweep)(const Lanes<u32>* keys, size_t count, size_t lanes, const SweepInput& input,
                Lanes<float>* estimates, Lanes<float>& best);

  void (*bucket)(Lanes<u32>* ranks, size_t count, const Bucketing& bucketing);

  // Goes on with a stable partition, for as many more rows as there are ranks. Those that go left
  // move to the front of `rows`, and the others to `right`, which needs room for 16 more than all.
  void (*partition)(u32* rows, Span<const u32> ranks, Cut cut, u32* right, Partition& parts);

  // Replaces each value with its exponential, which is kept within the positive normal doubles.
  void (*exponentiate)(Span<double> values);

  // Finds each row's nearest centre (the first, on a tie) and its squared distance. A panel holds
  // kLanes rows, column by column. The results need room for whole panels.
  void (*nearest)(const double* panels, size_t rows, size_t width, const double* centres,
                  size_t count, double* distances, double* labels);

  // The first pass of the nearest-neighbour search. A row is `width` values and an offset, and its
  // score is the offset plus its dot product with a query. Returns the start of the first group of
  // kScreenRows rows in which a score is within its query's limit, and writes that group's scores.
  // Returns `last` if there is none. The queries are column-major.
  size_t (*screen)(const float* queries, const float* limits, size_t width, const float* rows,
                   size_t first, size_t last, float* scores);

  // Writes the number of each row's leaf. The tests are in preorder, and without `has_masks` every
  // mask is 0xff.
  void (*descend)(Span<const ByteTest> tests, bool has_masks, const u8* planes, u8* leaves);
};

// The widest set that the processor runs and VECTORFORGE_SIMD allows.
const Kernels& choose_kernels();

const Kernels& portable_kernels();
const Kernels& avx2_kernels();
const Kernels& avx512_kernels();

}  // namespace vectorforge
