// Automatic boosting, which chooses its own settings from held-out rows.
#pragma once

#include "../boosting/request.hpp"

namespace vectorforge {

// Whether the fit compares several boosters, as it does for "auto" unless the table is large.
bool cross_validates(const BoostingRequest& request);

struct BoostingResult {
  Ensemble ensemble;
  // If the request asks for intervals, each row's prediction by trees that did not see it, or NaN.
  Numbers unseen;
};

BoostingResult fit_automatic_boosting(FitContext& fit, const BoostingRequest& request);

// BoostingResult::unseen for a plain booster with that many rounds, by cross-validation.
Numbers predict_unseen_rows(FitContext& fit, const BoostingRequest& request, size_t rounds);

}  // namespace vectorforge
