// GradientBoosting (Friedman 2001), with Newton steps.
#pragma once

#include "learner.hpp"

namespace vectorforge {

// The fit adds the results "history.training" and, if there are validation rows,
// "history.validation": the mean loss before the first round and after each.
Learner gradient_boosting_learner();

// Gives boosted trees their outcome, their positive class, and for survival their baseline hazard.
void finish_booster(const FitContext& fit, Ensemble& ensemble);

}  // namespace vectorforge
