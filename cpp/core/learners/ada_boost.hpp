#pragma once

#include "../model/ensemble.hpp"

namespace vectorforge {

// SAMME for classes (Zhu, Zou, Rosset and Hastie 2009), and AdaBoost.R2 for numbers (Drucker 1997),
// with weighted rows in place of resampled ones. Adds the result "history.error": each tree's
// weighted error on the weights that it was grown with.
Ensemble fit_ada_boost(FitContext& fit);

}  // namespace vectorforge
