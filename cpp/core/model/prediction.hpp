// Predicting from an ensemble.
#pragma once

#include "../tree/traversal.hpp"
#include "ensemble.hpp"

namespace vectorforge {

// An offset for each row, or none. A ScoreSum also takes one for each score of each row.
struct Offsets {
  const double* data = nullptr;
  size_t row_step = 1, score_step = 0;
};

size_t output_width(const Ensemble& ensemble, Output output, size_t rounds);

// The first `trees` trees, compiled, or null if that would not pay for so many rows.
std::shared_ptr<const CompiledTrees> compile_for(const Ensemble& ensemble, size_t trees,
                                                 size_t rows);

// Predicts from the first `rounds` rounds. One thread adds up all of a row's trees, in order.
void predict(const Ensemble& ensemble, const GridReader& reader, size_t rows, size_t features,
             Output output, size_t rounds, const Runtime& runtime, Matrix out,
             Offsets offsets = {});

// Turns a Poisson tree's rates into counts. An offset is the logarithm of a row's exposure, and
// there may be none.
void apply_exposures(Numbers offsets, Matrix rates);

// Boosted quantiles can cross. This says which score each output takes, so that a row's scores rise
// with their quantiles. Sorting them never raises their pinball loss (Chernozhukov et al. 2010).
class QuantileOrder {
 public:
  explicit QuantileOrder(const Numbers& quantiles);

  // The score of quantile k is at scores[k * step].
  void sort(const double* scores, size_t step);
  size_t source(size_t output) const {
    return places_.empty() ? output : by_score_[places_[output]];
  }

 private:
  std::vector<size_t> places_, by_score_;
};

// A mean of up to kMaxTrees values that cannot overflow, and is exact when they are all the same.
class Mean {
 public:
  void add(double value, bool is_first) {
    if (is_first) first_ = value, offsets_ = 0;
    offsets_ += value * kShrink - first_ * kShrink;
  }
  double result(double count) const {
    const double half = offsets_ / count / (2 * kShrink);
    return std::fabs(half) < 0x1p1022 ? first_ + 2 * half : first_ + half + half;
  }

 private:
  static constexpr double kShrink = 0x1p-22;
  double first_, offsets_;
};

// Calls add(output, value) for each element of a leaf's vector, such as a class and its share. A
// leaf without a vector has one class, whose share is 1.
template <class Add>
void for_each_output(const FlatTree& tree, const FlatNode& leaf, Add add) {
  if (!leaf.has(FlatNode::has_entries)) return add(static_cast<u32>(leaf.value), 1.0);
  for (const LeafEntry& entry : tree.entries_of(leaf)) {
    add(entry.output, tree.predictions.data()[&entry - tree.entries.data()]);
  }
}

inline void add_outputs(const FlatTree& tree, const FlatNode& leaf, double* sums) {
  for_each_output(tree, leaf, [sums](u32 output, double value) { sums[output] += value; });
}

}  // namespace vectorforge
