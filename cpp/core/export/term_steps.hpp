// The terms of a formula, as steps of a Program.
//
// Engines differ in the last bit of a function such as log. So a split on a term does not call its
// rising function. It compares the function's argument with the threshold that gives the same
// answers.
#pragma once

#include "program.hpp"

namespace vectorforge {

// The term's value before any rising function. It is missing where that function has no value.
Value term_argument(const Term& term, Value source);

// The term itself, given that argument, for a feature that is derived from it. This does call the
// engine's function.
Value term_value(const Term& term, Value argument);

// The largest such argument at which the term is at most `threshold`.
double argument_threshold(const Term& term, double threshold);

}  // namespace vectorforge
