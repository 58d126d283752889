// The validation set of boosting, which it scores but does not learn from.
#pragma once

#include "../fitting/fit_context.hpp"
#include "../objectives/objective.hpp"

namespace vectorforge {

// Binds a validation set's table to the schema, and codes its classes as those of `training`.
Labels read_validation_labels(Examples& examples, const Schema& schema, const Labels& training,
                              const DerivedTables* derived = nullptr);

// A validation set that the user gave, with its columns and classes coded as in training.
struct ValidationSet {
  ValidationSet(Examples& examples, const FitContext& fit, const Objective& objective);

  const Table& table;
  Labels labels;
  Weights weights;
  ScoredRows rows;
};

}  // namespace vectorforge
