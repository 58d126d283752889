#pragma once

#include "../../model/ensemble.hpp"

namespace vectorforge {

// Gradient boosting (Friedman 2001). Adds the results "history.training" and, where there are
// validation rows, "history.validation": the mean loss before the first round and after each.
Ensemble fit_boosting(FitContext& fit, std::optional<Examples>& validation);

}  // namespace vectorforge
