// Columns that are computed from another one, as R's formulas write them.
//
// A term's steps are applied to its source in order. With no steps it is the source itself, read as
// the model's column is, which is all that factor(x) asks for.
//
//   "+ 1", "- 1", "* 2", "/ 2"   arithmetic with that number on the right
//   "square", "abs"
//   "log", "log2", "log10", "log1p", "sqrt", "exp"   rising functions, which can only come last
#pragma once

#include "schema.hpp"

namespace vectorforge {

// An arithmetic step's symbol and number, or else nothing.
std::optional<std::pair<char, double>> arithmetic_of(const std::string& step);
bool is_rising_function(const std::string& step);
double apply_step(const std::string& step, double x);

// Whether the steps are all known, and can give a column of that kind.
bool is_valid_term(const Term& term, Kind kind);

// Turns values of the source into those of the term.
void apply_steps(const Term& term, Numbers& values);

// Replaces a column of numbers by the term's values.
void compute_term(const Term& term, Column& column, size_t rows);

}  // namespace vectorforge
