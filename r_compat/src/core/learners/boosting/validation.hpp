// The validation rows of boosting, which it scores but does not learn from.
#pragma once

#include "../../objectives/objective.hpp"
#include "../learner.hpp"

namespace vectorforge {

// A validation set that the user gave, with its columns and classes coded as in training.
struct ValidationSet {
  ValidationSet(Examples& examples, const FitContext& fit, const Objective& objective);

  const Table& table;
  Labels labels;
  Weights weights;
  ScoredRows rows;
};

// Picks a seeded share of the rows, and of each class or kind of ending. Their weights move from
// `training` to the result, and every other row has a weight of zero there.
Weights hold_out(Weights& training, const Labels& labels, double share, Random random);

}  // namespace vectorforge
