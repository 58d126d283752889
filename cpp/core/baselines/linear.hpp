// Keeps the linear models within the range of a double. The host's LAPACK works on
// standardized values, and this converts to and from them.
#pragma once

#include "../support/record.hpp"
#include "moments.hpp"

namespace vectorforge {

// Scales a very large or small "fit.targets" by a power of two, which becomes "fit.exponent". Also
// adds "fit.reach": the farthest that a column's values, or 0, are from its mean.
void prepare_linear_fit(const std::vector<Moments>& moments, Record& model);

// Converts a fit on the standardized table to the model's "coefficients" and "at_mean". `fit` has
// the model's arrays, those under "fit." without that prefix, a row of "slopes" for each score, and
// each score's value at the means as "levels".
//
// Throws, naming the column, if a coefficient, the intercept or a fitted value is out of range.
Record finish_linear_fit(const Record& fit);

}  // namespace vectorforge
