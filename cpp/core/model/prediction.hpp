// Predicting from an ensemble.
#pragma once

#include "../support/matrix.hpp"
#include "../tree/traversal.hpp"
#include "ensemble.hpp"

namespace vectorforge {

enum class Output {
  value,        // for each target, a number or the index of a class
  probability,  // of each class
  raw,          // what `explain` adds up to: boosting's scores, and else as above
  leaf          // the index of the row's leaf in each tree
};

// What boosting adds to its initial scores: a number for each row, or for each of its scores.
struct Offsets {
  const double* data = nullptr;
  size_t row_step = 1, score_step = 0;
};

size_t output_width(const Ensemble& ensemble, Output output, size_t rounds);

// Predicts from the first `rounds` rounds. Trees are added up in order, whichever thread has a row.
void predict(const Ensemble& ensemble, const GridReader& reader, size_t rows, size_t features,
             Output output, size_t rounds, const Runtime& runtime, Matrix out,
             Offsets offsets = {});

// What AdaBoost's votes are multiplied by, before a softmax makes them probabilities.
double vote_scale(size_t classes, double total_weight);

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
