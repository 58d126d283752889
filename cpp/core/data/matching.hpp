// Matching the values of a new column to the categories that a model was fitted on.
#pragma once

#include "table.hpp"

namespace vectorforge {

// Makes a column of any kind read as positions in `known`, or as kUnseenLevel.
//
// A label with no exact match is the one known label that it equals after folding (folding.hpp).
// Failing that, it is the one that stands for the same number, boolean or time, so 2134 finds
// "02134". `subject` is the column's name in messages.
void match_categories(Column& column, size_t rows, const Texts& known, const std::string& subject);

// Whether a matched column has labels, but none that is known.
bool has_only_unseen_labels(const Column& column, size_t rows);

// R spells the levels of factor(1e5) and factor(1e-4) with an exponent, where Python's categories
// have none. This gives such levels the spelling of spelling.hpp, so that both fit one model.
void respell_exponents(Texts& levels);

}  // namespace vectorforge
