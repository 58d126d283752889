// One tree's training sample, and a node's weights in fixed point.
#pragma once

#include "../data/weights.hpp"
#include "../support/arithmetic.hpp"

namespace vectorforge {

// The rows, targets and weights that one tree is grown on.
struct Sample {
  Sample(const Target& y, Weights row_weights, size_t row_count)
      : values(y.is_classification() ? nullptr : y.values()),
        class_of(y.class_of.data()),
        classes(y.classes.size()),
        weights(std::move(row_weights)),
        rows(weighted_rows(weights, row_count)) {
    if (classes > 2 || values || !weights.whole) return;
    pairs.resize(row_count);
    for (const u32 row : rows) pairs[row] = static_cast<u32>(weights[row]) << 1 | class_of[row];
  }

  Sample() = default;

  // A row's number, or the position of its class.
  double target(u32 row) const { return values ? values[row] : class_of[row]; }

  const double* values = nullptr;  // null for classes
  const u32* class_of = nullptr;
  size_t classes = 0;
  Weights weights;
  // The indices of the rows in the sample. Every node is a range of it, and growing the tree
  // reorders it.
  std::vector<u32> rows;
  size_t rows_elsewhere = 0;  // on the other shards of a cluster
  // For two classes and whole weights, each row's weight << 1 | class, so that one load gets both.
  std::vector<u32> pairs;
};

// A node's weights as integers, whose sums do not depend on the order of the rows. Whole weights
// are used as they are. Others are scaled to total under 2^61, and none is rounded to zero.
class NodeWeights {
 public:
  NodeWeights() = default;
  NodeWeights(const Weights& weights, Span<const u32> rows)
      : NodeWeights(weights, rows.size, weights.whole ? 0 : heaviest(weights, rows)) {}
  // For these rows together with those that the other shards give.
  NodeWeights(const Weights& weights, Span<const u32> rows, const Shard& shard)
      : NodeWeights(weights, rows) {
    if (weights.whole || shard.is_whole()) return;
    const size_t count = shard.total(rows.size);
    *this = NodeWeights(weights, count, shard.all_max(heaviest(weights, rows)));
  }
  // For `count` rows, of which the heaviest weighs `largest`.
  NodeWeights(const Weights& weights, size_t count, double largest)
      : values_(weights.values.empty() ? nullptr : weights.values.data()) {
    if (weights.whole) return;
    const int exponent = std::min(1000, 61 - bit_width(count) - exponent_above(largest));
    scale_ = std::ldexp(1, exponent);
    unit_ = std::ldexp(1, -exponent);
  }

  static double heaviest(const Weights& weights, Span<const u32> rows) {
    double largest = 0;
    for (const u32 row : rows) largest = std::max(largest, weights[row]);
    return largest;
  }

  i64 operator[](u32 row) const {
    return values_ ? std::max<i64>(1, static_cast<i64>(values_[row] * scale_)) : 1;
  }
  i64 total(Span<const u32> rows) const {
    if (!values_) return static_cast<i64>(rows.size);
    i64 sum = 0;
    for (const u32 row : rows) sum += (*this)[row];
    return sum;
  }
  // The sample weight that an integer weight of 1 stands for.
  double unit() const { return unit_; }

 private:
  const double* values_ = nullptr;
  double scale_ = 1, unit_ = 1;
};

}  // namespace vectorforge
