#pragma once

#include "../support/buffer.hpp"
#include "node.hpp"
#include "options.hpp"
#include "sample.hpp"

namespace vectorforge {

using WeightedValues = std::vector<std::pair<double, i64>>;

// The least value with that share of the weight at or below it. Where the share is met exactly,
// the midpoint to the next value, as in a median. Reorders `values`.
double weighted_quantile(WeightedValues& values, double quantile);

// Works out what leaves predict, from the original targets.
class LeafMaker {
 public:
  void describe(Node& leaf, const IndexView& view, const Sample& sample, const Loss& loss,
                Arena& arena);

  // A quantile, unlike a mean, cannot be recovered from a node's children.
  double quantile(const IndexView& view, const Sample& sample, const Loss& loss);

 private:
  void count_votes(Node& leaf, const IndexView& view, const Sample& sample, const Loss& loss,
                   Arena& arena);
  void fit_number(Node& leaf, const IndexView& view, const Sample& sample, const Loss& loss);

  std::vector<i64> class_weights_;  // all zero between calls
  std::vector<u32> labels_;
  WeightedValues values_;
};

// The first of the classes with the most weight.
u32 majority(Span<const Vote> votes);

}  // namespace vectorforge
