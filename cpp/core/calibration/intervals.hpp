// Fitting prediction intervals by normalised conformal prediction (Lei et al. 2018).
#pragma once

#include "../fitting/fit_context.hpp"

namespace vectorforge {

// `unseen` has each row's prediction by trees that did not see it, or NaN if there is none. A small
// booster learns how the size of their errors depends on the row.
IntervalModel fit_intervals(FitContext& fit, const Numbers& unseen);

}  // namespace vectorforge
