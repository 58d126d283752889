// Fitting prediction intervals by normalised conformal prediction (Lei et al. 2018).
#pragma once

#include "../fitting/fit_context.hpp"

#include "../boosting/validation.hpp"

namespace vectorforge {

// Cross-validates the fit's model under other labels, which say how its rows are to be held out. It
// returns each row's prediction by trees that did not see it, or NaN if there is none.
using CrossValidate = std::function<Numbers(const Labels&)>;

// Gives the ensemble its intervals. `unseen` has such predictions under the fit's own labels. A
// small booster learns how the size of their errors depends on the row. If the table has dates but
// the fit has no times, rows after the last date get intervals from folds that go forward in time.
void calibrate_intervals(const FitContext& fit, const Numbers& unseen,
                         const CrossValidate& cross_validate, Ensemble& ensemble);

// The same from the errors on a validation set alone.
void calibrate_intervals(const FitContext& fit, const ValidationSet& validation,
                         Ensemble& ensemble);

}  // namespace vectorforge
