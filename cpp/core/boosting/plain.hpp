// One booster, grown once. A number for `ntrees` asks for it, and so does a very large table.
#pragma once

#include "request.hpp"

namespace vectorforge {

// The result has the recipe that it was grown by.
std::pair<Ensemble, Recipe> fit_plain_boosting(FitContext& fit, const BoostingRequest& request);

}  // namespace vectorforge
