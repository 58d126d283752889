// A side's weighted entropy is f(weight) minus the sum of f(class weight), for f(x) = x log x. Each
// f is rounded to fixed point, so the sum does not depend on the order in which rows were moved.
#pragma once

#include "../support/arithmetic.hpp"
#include "../support/record.hpp"

namespace vectorforge {

inline constexpr double kBitsPerNat = 1.4426950408889634;

class EntropyTerms {
 public:
  // Prepares for a node of that integer weight. `whole` is as in Weights.
  void start(i64 total_weight, bool whole) {
    // Large weights are taken relative to the node's, which keeps the logarithms small.
    base_ = whole ? 1 : 1 / static_cast<double>(total_weight);
    scale_ = std::ldexp(1, 56 - bit_width(static_cast<u64>(total_weight)));
    tabled_ = whole ? std::min<size_t>(static_cast<size_t>(total_weight), 1 << 16) : 0;
    for (size_t x = table_.size(); x <= tabled_; ++x) {
      table_.push_back(static_cast<double>(x) * portable_log(static_cast<double>(x)));
    }
  }

  // f(weight), times `scale()`.
  i64 operator()(i64 weight) const {
    const double x = static_cast<double>(weight);
    const size_t index = static_cast<size_t>(weight);
    return static_cast<i64>((index <= tabled_ ? table_[index] : x * portable_log(x * base_)) *
                            scale_);
  }
  double scale() const { return scale_; }

 private:
  Numbers table_{0};
  size_t tabled_ = 0;
  double base_ = 1, scale_ = 1;
};

}  // namespace vectorforge
