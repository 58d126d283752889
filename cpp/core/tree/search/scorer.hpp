// A scorer is the part of a criterion that the split search runs in its inner loops. The search is
// a template over it, so that nothing there is a virtual call. The terms are:
//
//   position     a row's index within its node
//   cut          a gap between two adjacent ranks, with a side for the missing values
//   score        any number that orders a node's cuts as their gains do. It comes from integer sums
//                by a formula that is symmetric in left and right, so that equal partitions tie
//   bin          the sums over a bucket of rows, as `words()` 64-bit integers
//   score bound  a score that no cut within or beside a bucket can exceed
//
// Every scorer derives from ScorerDefaults, and has:
//
//   load(context, rows)      takes in a node's targets, and returns false if the node is pure
//   weight(position)         a row's integer weight; total_weight() is their sum
//   weight_unit()            the sample weight that an integer weight of 1 stands for
//   gain(score)              the loss that a cut with this score removes
//   order_sum(position, k)   summed over a category and divided by its weight, this is the key of
//                            the k-th ordering of the categories
//   Scan                     a sweep over the cuts, which starts with every row on the right:
//     move(position)           moves a row to the left
//     left_weight()
//     score(score_to_beat)     may return minus infinity for a cut that cannot reach the argument
//     exact()                  the score as a fraction, for settling near-ties; or an empty one
//     values()                 what the two sides would predict, for monotonic constraints
//
// Every scorer also sets the constants kBinned and kSwept. criteria/moments.hpp supports both.
//
// With kBinned, large nodes are searched by histogram. The scorer then also has `words`, `row`,
// `add` and `is_empty`, and its Scan has `move_bin` and `score_bound`.
//
// With kSwept, small nodes are screened in single precision. The score must then be a squared
// deviation over the product of the two weights, and the scorer also has `deviation` and `range`.
#pragma once

#include "../../support/basics.hpp"

namespace vectorforge {

struct ScorerDefaults {
  // Every subset of up to this many categories can be tried.
  static constexpr size_t kMaxExhaustiveCategories = 12;

  // Whether it is boosting's scorer. That has `words`, `row`, `add` and `move_bin` without kBinned,
  // and its Scan has `left_sum`, the gradient sum on the left.
  static constexpr bool kSumsGradients = false;

  // Whether the best subset of categories is always a prefix of the first ordering.
  bool is_orderable() const { return true; }
  size_t orderings() const { return 1; }

  // A sum and a weight that are added to each category's, which shrinks its key toward the prior's.
  // Categories of under half of min_samples_leaf rows then get the prior's key, and stay together.
  std::pair<i64, i64> prior() const { return {}; }
};

}  // namespace vectorforge
