// From the table of a fit to the tables that its trees are grown on.
#pragma once

#include "../boosting/derived_tables.hpp"
#include "feature_choice.hpp"

namespace vectorforge {

// Reads `derive`.
bool derives_features(Parameters& parameters);

// The rows that features are learned from: all of positive weight, or in a large table a sample.
// That depends only on each row's own cells and on the `population` of such rows in the table.
std::vector<u32> rows_to_study(const Table& table, const Labels& labels, size_t population,
                               ThreadPool& pool);

// The tables for a fit, or nothing if it has no free text and derives no feature. A warm start
// keeps the features that it has.
std::optional<DerivedTables> derive_tables(FitContext& fit, bool extends_schema);

}  // namespace vectorforge
