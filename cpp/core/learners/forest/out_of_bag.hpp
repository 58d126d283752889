// Evaluating a forest on the rows that each tree did not see.
#pragma once

#include "../../resampling/bagging.hpp"
#include "../learner.hpp"

namespace vectorforge {

// Row by row, with a share for each class or a number for each target. It is missing for a row that
// every tree drew.
Numbers predict_out_of_bag(const Ensemble& forest, const Bagging& bagging, const Table& table,
                           ThreadPool& pool);

// Adds those as the result "oob.prediction", and "oob.score" (weighted accuracy, R squared or
// concordance).
void score_out_of_bag(const Ensemble& forest, const Bagging& bagging, FitContext& fit,
                      ThreadPool& pool);

// Adds the result "oob.importance": how much a tree's error rises, on average, when one feature is
// shuffled among its unseen rows. The error is misclassification, or the forest's own loss.
// "oob.standard_error" is that of this mean over the trees.
void permute_out_of_bag(const Ensemble& forest, const Bagging& bagging, FitContext& fit,
                        ThreadPool& pool);

}  // namespace vectorforge
