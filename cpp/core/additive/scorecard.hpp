// A scorecard: an additive model of two classes, cut down to whole points for a few intervals.
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// An additive model of numbers, which predicts the points. The arguments are `points`, `odds`,
// `double` and `good`.
Model make_scorecard(const Model& model, const Record& arguments);

}  // namespace vectorforge
