// Where a warm start ended, so that the next one on the same rows need not score them with every
// earlier tree. It stays in memory, and no result depends on whether a model has one.
#pragma once

#include "../resampling/folds.hpp"
#include "history.hpp"
#include "validation.hpp"

namespace vectorforge {

// A hash of all that the scores and the history depend on, besides the trees.
u64 hash_inputs(const FitContext& fit, const Fold& fold, const ValidationSet* validation,
                ThreadPool& pool);

struct Checkpoint {
  u64 inputs;
  Numbers scores, validation_scores;
  std::vector<Evaluation> training, validation;
  Record results;
};

}  // namespace vectorforge
