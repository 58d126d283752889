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

// Compiled trees take this many rows at once. A set of them has one bit for each.
inline constexpr size_t kSetRows = 512;

// Row r is bit r / 64 of byte r % 64. Transposing eight sets then gives a byte for each row, in
// order.
struct alignas(64) RowSet {
  u64 words[kSetRows / 64];

  static size_t row_of(size_t bit) { return bit % 8 * 64 + bit / 8; }
};

// A split of a tree whose leaves are numbered from the left. Its subtree has those
// from `first` to `last`, and its right child those from `middle` on.
struct SetSplit {
  u32 test;  // the position of the set of rows that it sends right
  u16 first, middle, last;
};

// A row goes right if its byte is above the threshold, or if the byte is 0 and `zero_goes_right`.
struct ByteTest {
  const u8* column;
  u8 threshold;
  bool zero_goes_right;
};

// What the score of a cut depends on besides its left side. histogram/newton_scorer.hpp defines the
// score, and histogram/gradient_sum.hpp the two words of a sum.
struct CutScoring {
  u64 held_back[2];       // is subtracted from each left side
  i64 gradient, hessian;  // of the node
  int hessian_shift;
  double l2;
};

// Kernels::shapley explains up to this many rows, at up to this many points of a quadrature.
inline constexpr size_t kShapRows = 64, kShapPoints = 4;

// A split of a tree whose leaves have one number each. explain/shap.cpp defines the terms.
struct ShapSplit {
  double shares[2];      // of its weight, that go left and right
  double values[2];      // of its children, where they are leaves
  double earlier_share;  // that passes the splits above it on the same feature
  u32 earlier;           // 1 plus the depth of the last of those splits, or 0
  u32 feature;
  u32 node;  // its position in the tree
  bool has_leaf[2];
};

// The cells of one feature, and a split on it.
struct alignas(64) NumberCells {
  double values[kShapRows];
  u64 missing;
};
struct NumberTest {
  double threshold;
  u32 column;                         // among the NumberCells
  u32 place : 31, missing_right : 1;  // the place of its result
};

struct QuadraturePoint {
  double t, rest, weight;  // rest is 1 - t
};

// What Kernels::shapley keeps about the split at one depth of the current path.
struct alignas(64) ShapFrame {
  using Rows = double[kShapRows];
  Rows product[kShapPoints], below[2][kShapPoints], turn;
  double slope[kShapPoints], weight[kShapPoints];
  const ShapSplit* split;
  u64 passing[2];  // the rows that pass all splits on its feature, down to each child
  size_t side;     // the child that the path goes on to
};

struct ShapTree {
  Span<const ShapSplit> splits;  // in preorder
  const u64* goes_right;         // by node, a bit for each row
  Span<const QuadraturePoint> points;
};

// Kernels::fit_stumps works on up to this many subsets of one set of rows, one in each lane.
inline constexpr size_t kSubsets = 16;

// A leaf's loss is the sum of its rows' bases, less a *merit* that depends on the sums of their
// terms. Bases and terms are whole numbers, so their sums are exact.
enum class Merit {
  squared_mean,  // of a weight w and a weighted target s: s^2 / w
  margin,        // of one signed term: its absolute value
  largest,       // of a term for each class: the largest
  squares,       // of a weight for each class: the sum of their squares, over their sum
  information    // the same: minus their entropy in nats, times their sum
};

struct StumpRows {
  Merit merit;
  size_t count, sums;  // the numbers of rows, and of sums that the merit takes
  // Each row's base, and then a term for each sum. With `labels` it has only one term, which goes
  // to the sum that its label names.
  const double* terms;
  const u32* labels;
  const u32* members;  // for each row, a bit for each subset that has it
  size_t subsets, min_rows;
  bool is_narrow;  // whether every sum fits in 31 bits
};

struct StumpColumn {
  const u64* items;   // rank << 32 | row, ascending, and then an item of a higher rank
  size_t categories;  // how many the rows have, with missing values as one; 0 for numbers
};

struct alignas(64) StumpVector {
  char bytes[64];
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

  // Replaces each value with its portable_log. That of 0 is finite, and means nothing.
  void (*take_logarithms)(Span<double> values);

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

  // Writes the number of the leaf of each of kSetRows rows, in a tree of up to 256 leaves. A split
  // must come after its parent.
  void (*descend)(Span<const SetSplit> splits, const RowSet* tests, u8* leaves);

  // The same for up to 4,096 leaves. `scratch` needs a set for each leaf, and 8 more.
  void (*descend_large)(Span<const SetSplit> splits, const RowSet* tests, RowSet* scratch,
                        u32* leaves);

  // The same for a full tree of up to 8 levels, given its tests level by level. Bit d of a leaf's
  // number is the side taken at depth d.
  void (*descend_full)(const u32* levels, size_t depth, const RowSet* tests, u8* leaves);

  // Writes 64 sets. Set k has the rows whose word, table[entries[row]], has bit k.
  void (*look_up)(const u64* table, const u32* entries, RowSet* sets);

  // Writes a set for each test, of the kSetRows rows from `first` on.
  void (*compare)(Span<const ByteTest> tests, size_t first, RowSet* sets);

  // Scores `count` cuts, given the sum on the left of each, and returns the highest score. The
  // arrays need room for 8 more.
  double (*score_cuts)(const void* sums, size_t count, const CutScoring& node, double* scores);

  // The rows at which two results of `descend` differ.
  RowSet (*differ)(const u8* leaves, const u8* others);

  // For each test, writes a bit for each of kShapRows rows, which is set if the row goes right.
  void (*divide)(Span<const NumberTest> tests, const NumberCells* columns, u64* goes_right);

  // Adds a tree's SHAP values for `rows` rows, a multiple of 8, to sums[feature * stride + row].
  // There must be a frame for each depth.
  void (*shapley)(const ShapTree& tree, size_t rows, ShapFrame* frames, double* sums,
                  size_t stride);

  // Writes each subset's loss as a leaf, and its least loss with up to one split on any of the
  // columns. The scratch needs (sums + 1) * (2 + the most categories) vectors.
  void (*fit_stumps)(const StumpRows& rows, Span<const StumpColumn> columns, StumpVector* scratch,
                     double* leaves, double* stumps);
};

// The widest set that the processor runs and VECTORFORGE_SIMD allows.
const Kernels& choose_kernels();

const Kernels& portable_kernels();
const Kernels& avx2_kernels();
const Kernels& avx512_kernels();

}  // namespace vectorforge
