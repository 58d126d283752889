// Exact interventional SHAP values, which compare each row with the rows of a background table.
#pragma once

#include "../model/prediction.hpp"

namespace vectorforge {

// A bound table of at least one row, with its derived features.
struct Background {
  Table table;
  const std::vector<u32>& used;  // the model's features_read
};

// `out` is as for `explain`, and the base value is the mean raw prediction of the background.
// Unlike `explain`, it follows the ensemble's fallbacks itself, since a mixture of two rows takes
// a fallback according to the row that its label comes from.
void explain_against(const Background& background, const Ensemble& ensemble,
                     const GridReader& reader, size_t rows, size_t features, size_t rounds,
                     const Runtime& runtime, Matrix out);

}  // namespace vectorforge
