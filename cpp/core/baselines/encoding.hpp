// LabelEncoder and OneHotEncoder. They keep each column's distinct values in first-seen order, and
// store a text label as its position in the schema's levels.
#pragma once

#include "../data/schema.hpp"
#include "../support/matrix.hpp"

namespace vectorforge {

// Adds "categories.count", ".value" and ".label", and "fit.example_rows". `booleans` says which
// columns the host knows to be true or false.
void learn_categories(const Table& table, const Schema& schema, const Numbers& booleans,
                      bool missing_is_category, Record& model);

// Writes an indicator column for each category if `as_indicators`, and otherwise each value's
// position among the categories.
void encode(const Table& table, const Record& model, bool as_indicators, Matrix out);

}  // namespace vectorforge
