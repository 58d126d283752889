// One booster, grown once. A number for `ntrees` asks for it, and so does a very large table.
#pragma once

#include "request.hpp"

namespace vectorforge {

Ensemble fit_plain_boosting(FitContext& fit, const BoostingRequest& request);

}  // namespace vectorforge
