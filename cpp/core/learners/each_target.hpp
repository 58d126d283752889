// Boosting for a y of several columns: a booster for each, joined into one model.
#pragma once

#include "learner.hpp"

namespace vectorforge {

// The validation set with only the target at position j of the training y, or with its name.
Examples validation_for(const Examples& all, const Labels& training, size_t j);

// Each target gets the booster that `fit_one` gives it alone, so each has its own scale, settings
// and early stopping. A round of the result has a tree from each, and a booster that has ended adds
// leaves of 0. The history is the mean of theirs.
Ensemble boost_each_target(FitContext& fit, Ensemble (*fit_one)(FitContext&));

}  // namespace vectorforge
