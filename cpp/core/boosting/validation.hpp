// The validation rows of boosting, which it scores but does not learn from.
#pragma once

#include "../fitting/fit_context.hpp"
#include "../objectives/objective.hpp"
#include "../support/selection.hpp"

namespace vectorforge {

// A validation set that the user gave, with its columns and classes coded as in training.
struct ValidationSet {
  ValidationSet(Examples& examples, const FitContext& fit, const Objective& objective);

  const Table& table;
  Labels labels;
  Weights weights;
  ScoredRows rows;
};

// A seeded share of each class or kind of ending, or of all rows of a regression. Only rows of
// positive weight count.
class HeldOutRows {
 public:
  // `totals` has the rows of each of those groups in the table.
  HeldOutRows(const Words& totals, double share, Random random);

  static size_t groups(const Target& target) { return std::max<size_t>(2, target.classes.size()); }

  // Moves the weights of those of the labels' rows that are held out from `training` to the result,
  // where every other row has a weight of zero. `earlier` has the rows of each group that come
  // before these in the table.
  Weights take(Weights& training, const Labels& labels, Words earlier) const;

 private:
  std::vector<Selection> selections_;
};

// Does so for the rows of a fit.
Weights hold_out(Weights& training, const Labels& labels, double share, Random random);

}  // namespace vectorforge
