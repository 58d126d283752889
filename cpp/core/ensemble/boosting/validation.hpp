// The rows that boosting watches but does not learn from.
#pragma once

#include "objective.hpp"

namespace vectorforge {

// A table whose scores follow the trees as they are grown.
class Follower {
 public:
  Follower(const Table& table, const Objective& objective);

  void add(const FlatTree& tree, double* scores, Worker& worker) const;

 private:
  const Objective& objective_;
  size_t rows_;
  Buffer<double> cells_;
  Grid grid_;
};

// A given validation set, coded as the training set is.
struct GivenValidation {
  GivenValidation(Examples& examples, const Problem& problem, const Objective& objective);

  std::optional<Target> target;
  std::vector<u32> class_of;
  Weights weights;
  ScoredRows rows;
  std::optional<Follower> follower;
};

// Moves a seeded share of the rows, and of each class, from `training` to the result.
Weights hold_out(Weights& training, const Target& target, size_t rows, double share, Random random);

}  // namespace vectorforge
