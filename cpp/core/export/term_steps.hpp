// The terms of a formula, as steps of a Program.
//
// Engines differ in the last bit of a function such as log. So an export never calls a term's
// rising function. It compares the function's argument with the thresholds that give the same
// answers.
#pragma once

#include "program.hpp"

namespace vectorforge {

// The term's value before any rising function. It is missing where that function has no value.
Value term_argument(const Term& term, Value source);

// The largest such argument at which the term is at most `threshold`.
double argument_threshold(const Term& term, double threshold);

}  // namespace vectorforge
