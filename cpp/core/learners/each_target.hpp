// Boosting for a y of several columns: a booster for each, joined into one model.
#pragma once

#include "learner.hpp"

namespace vectorforge {

// Each target gets the booster that `fit_one` gives it alone, so each has its own scale, settings
// and early stopping. A round of the result has a tree from each, and a booster that has ended adds
// leaves of 0. The history is the mean of theirs.
Ensemble boost_each_target(FitContext& fit, Ensemble (*fit_one)(FitContext&));

}  // namespace vectorforge
