// The validation set of boosting, which it scores but does not learn from.
#pragma once

#include "../fitting/fit_context.hpp"
#include "../objectives/objective.hpp"

namespace vectorforge {

// A validation set that the user gave, with its columns and classes coded as in training.
struct ValidationSet {
  ValidationSet(Examples& examples, const FitContext& fit, const Objective& objective);

  const Table& table;
  Labels labels;
  Weights weights;
  ScoredRows rows;
};

}  // namespace vectorforge
