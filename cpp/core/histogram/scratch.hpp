// The memory that one worker reuses from one boosted node, and one tree, to the next.
#pragma once

#include "../support/buffer.hpp"
#include "../support/kernels/kernels.hpp"
#include "gradient_sum.hpp"

namespace vectorforge {

// A category's GradientSum, and the sum of the squares of its gradients.
struct CategorySum {
  GradientSum sum;
  u128 squares;
};

struct alignas(64) SumScratch {
  // For summing a node's gradients by one feature. These are all zero between uses.
  GradientSum by_bin[256] = {};
  std::vector<CategorySum> by_category;

  // For finding the leaves of rows.
  Buffer<u32> leaves, rows, spare, bins;
  Buffer<u8> sides;
  Buffer<RowSet> sets;
};

}  // namespace vectorforge
