// A surrogate split: a test on another feature that mimics a node's split, for the rows that lack
// the node's own feature (Breiman, Friedman, Olshen and Stone 1984).
#pragma once

#include "../support/basics.hpp"

#include <optional>

namespace vectorforge {

inline constexpr size_t kMaxSurrogates = 100;

struct Surrogate {
  u32 feature = 0;
  bool is_by_level = false;      // whether a value is the position of a label
  double threshold = kMissing;   // missing for unordered categories
  bool is_reversed = false;      // whether the values above the threshold go left
  std::vector<u32> left, right;  // the codes of the categories on each side, ascending
  // The share of the weight that it sends the same way as the split, and how much of the way from
  // the heavier side's share to 1 that is. Rows that lack the split's feature do not count.
  double agreement = 0, adjusted = 0;

  // Whether it also takes the rows whose label the node's split does not list, as in rpart. That is
  // so for all of a tree's surrogates, or for none.
  bool serves_unlisted = false;

  // Nothing for a missing value, or a label that the node did not see.
  std::optional<bool> goes_right(double x) const {
    if (std::isnan(x) || (is_by_level && (x < 0 || x > 0x1p31))) return std::nullopt;
    if (!std::isnan(threshold)) return (x > threshold) != is_reversed;
    const u32 code = static_cast<u32>(x);
    if (std::binary_search(left.begin(), left.end(), code)) return false;
    if (std::binary_search(right.begin(), right.end(), code)) return true;
    return std::nullopt;
  }
};

// A node's surrogates, the best first.
using Surrogates = std::vector<Surrogate>;

// The side that the first of them with an answer gives. cell(feature) is a value of the row.
template <class Cell>
std::optional<bool> surrogate_goes_right(const Surrogates& surrogates, Cell cell) {
  for (const Surrogate& surrogate : surrogates) {
    if (const std::optional<bool> right = surrogate.goes_right(cell(surrogate.feature)))
      return right;
  }
  return std::nullopt;
}

}  // namespace vectorforge
