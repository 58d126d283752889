// What the objectives with a log link share.
#pragma once

#include "objective.hpp"

namespace vectorforge {

// Newton's method overshoots on an exponential: for a mean that is 1,000 times too low, it would
// add 999 to the logarithm. So a step above 1 grows only logarithmically.
inline double damped_step(double step) { return step > 1 ? 1 + portable_log(step) : step; }

// The constant with the least Tweedie deviance of that power, which is 1 for Poisson counts.
double initial_log_mean(const Objective& objective, const ScoredRows& rows, const Weights& weights,
                        double power);

// The weighted mean of the predictions at the initial scores, in the objective's unit.
double initial_mean(const Objective& objective, const ScoredRows& rows, const Weights& weights);

// The variance of y about those predictions, over their mean.
double variance_to_mean(const Objective& objective, const ScoredRows& rows, const Weights& weights);

// For each row of the range, the logarithm of y over its predicted mean. Where y is 0, it is finite
// and means nothing.
Numbers log_ratios(const ScoredRows& rows, RowRange range);

}  // namespace vectorforge
