// Automatic boosting, which chooses its own settings from held-out rows.
#pragma once

#include "request.hpp"

namespace vectorforge {

// Whether the fit compares several boosters, as it does for "auto" unless the table is large.
bool cross_validates(const BoostingRequest& request);

Ensemble fit_automatic_boosting(FitContext& fit, const BoostingRequest& request);

}  // namespace vectorforge
