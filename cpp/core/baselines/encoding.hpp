// Encoders keep each column's distinct values in first-seen order. A label is its position in the
// schema's levels.
#pragma once

#include "../data/schema.hpp"
#include "../support/matrix.hpp"

namespace vectorforge {

// Adds "categories.count", ".value" and ".label", and "fit.example_rows". `booleans` says which
// columns the host knows to be true or false.
void learn_categories(const Table& table, const Schema& schema, const Numbers& booleans,
                      bool missing_is_category, Record& model);

// Writes a column of indicators for each category, or else each value's position among them.
void encode(const Table& table, const Record& model, bool as_indicators, Matrix out);

}  // namespace vectorforge
