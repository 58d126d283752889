// Exact path-dependent SHAP interaction values (Lundberg, Erion and Lee 2018).
#pragma once

#include "../model/prediction.hpp"

namespace vectorforge {

// Refuses a result that is too large to be of use, before any memory is taken for it.
void check_interactions_size(size_t rows, size_t columns, size_t outputs);

// As `explain`, but with a symmetric matrix of the columns, row by row, before the base value. Each
// row of the matrix adds up to that column's SHAP value.
void explain_interactions(const Ensemble& ensemble, const GridReader& reader, size_t rows,
                          size_t features, size_t rounds, const Runtime& runtime, Matrix out);

}  // namespace vectorforge
