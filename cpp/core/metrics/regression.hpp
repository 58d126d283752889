// Metrics of numeric predictions. Their input must have passed check_pair.
#pragma once

#include "input.hpp"

namespace vectorforge {

double mean_squared_error(const MetricInput& input);

// The share of the variance explained. For a constant y_true it is 1 if every prediction is exact,
// and otherwise 0. Rows of weight 0 are left out.
double r_squared(const MetricInput& input);

}  // namespace vectorforge
