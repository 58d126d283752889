#pragma once

#include "../../support/basics.hpp"

namespace vectorforge {

// What most criteria leave as it is. search/scan.hpp describes the rest of a criterion.
struct ScorerDefaults {
  // Every subset of up to this many categories can be tried.
  static constexpr size_t kMaxExhaustiveCategories = 12;

  // Whether the best subset is a prefix of the first ordering, and how many orderings there are.
  bool is_orderable() const { return true; }
  size_t orderings() const { return 1; }
  // Added to each category's order_sum and weight before they are ordered. With a prior, categories
  // of under half a leaf's rows have nothing else, and stay together.
  std::pair<i64, i64> prior() const { return {}; }
};

}  // namespace vectorforge
