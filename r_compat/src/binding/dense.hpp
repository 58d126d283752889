// The entry points for logistic.hpp and least_squares.hpp in core/baselines.
#pragma once

#include "convert.hpp"

namespace vectorforge::r {

// `design` is a list with the fields of a DesignMatrix. Each operation is an R function that takes
// a matrix with a vector in each column, and returns doubles.
SEXP logistic_fit(SEXP design, SEXP targets, SEXP classes);
// `system` is a named list of such functions.
SEXP least_squares_fit(SEXP system, SEXP rows, SEXP sd, SEXP penalty);

}  // namespace vectorforge::r
