// Automatic boosting, which chooses its own settings from held-out rows.
#pragma once

#include "request.hpp"

namespace vectorforge {

Ensemble fit_automatic_boosting(FitContext& fit, const BoostingRequest& request);

}  // namespace vectorforge
