// One tree's gradients and hessians in fixed point, so that their sums are exact in any order.
#pragma once

#include "../objectives/objective.hpp"
#include "../support/buffer.hpp"

#include "gradient_sum.hpp"

namespace vectorforge {

// A category's GradientSum, and the sum of the squares of its gradients.
struct CategorySum {
  GradientSum sum;
  u128 squares;
};

// One worker's memory for summing a node's gradients by one feature. It is all zero between uses.
struct alignas(64) SumScratch {
  GradientSum by_bin[256] = {};
  std::vector<CategorySum> by_category;
};

class Gradients {
 public:
  // Computes one output's gradients and hessians, and multiplies them by the row weights. Idle
  // workers join in.
  void compute(const Objective& objective, const ScoredRows& rows, const Weights& weights,
               size_t output, Worker& worker);

  // A GradientSum for each row.
  const GradientSum* rows() const { return sums_.data(); }
  GradientSum sum(Span<const u32> rows) const {
    GradientSum total{};
    for (const u32 row : rows) total += sums_[row];
    return total;
  }

  GradientSum::Layout layout;
  // The gradient and the hessian that one fixed-point step stands for.
  double gradient_unit = 1, hessian_unit = 1;

 private:
  Buffer<GradientSum> sums_;
};

[[noreturn]] void reject_divergence();

}  // namespace vectorforge
