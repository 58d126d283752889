// AdaBoost: SAMME for classes (Zhu, Zou, Rosset and Hastie 2009), and AdaBoost.R2 for numbers
// (Drucker 1997), with weighted rows in place of resampled ones.
#pragma once

#include "learner.hpp"

namespace vectorforge {

// The fit adds the result "history.error": each tree's error on the weights that it was grown with.
Learner ada_boost_learner();

}  // namespace vectorforge
