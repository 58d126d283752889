// The rows that boosting watches but does not learn from.
#pragma once

#include "../../objectives/objective.hpp"

namespace vectorforge {

// Adds a tree's values to the scores of all rows of a table.
void add_tree(const FlatTree& tree, const Table& table, const Objective& objective, double* scores,
              Worker& worker);

// A given validation set, coded as the training set is.
struct GivenValidation {
  GivenValidation(Examples& examples, const FitContext& fit, const Objective& objective);

  std::optional<Target> target;
  std::vector<u32> class_of;
  Weights weights;
  ScoredRows rows;
  const Table& table;
};

// Moves a seeded share of the rows, and of each class, from `training` to the result.
Weights hold_out(Weights& training, const Target& target, size_t rows, double share, Random random);

}  // namespace vectorforge
