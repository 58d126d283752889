// AdditiveBoosting: a sum of one function for each feature, and of a few functions of two.
#pragma once

#include "learner.hpp"

namespace vectorforge {

// The model is a booster with one round for each term. explain/term_table.hpp lists the results
// that describe them.
Learner additive_boosting_learner();

}  // namespace vectorforge
