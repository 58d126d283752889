// Exact path-dependent SHAP values (Lundberg, Erion and Lee 2018).
#pragma once

#include "../model/prediction.hpp"

namespace vectorforge {

// Each row of `out` gets, for each column and then for the base value, one number for each raw
// output. They add up to the raw prediction of the first `rounds` rounds. The reader shows
// `features` features, and the ensemble must have an additive form. Any `sources` get, row by
// row, the score that each output is. That differs from the output only where quantiles cross.
void explain(const Ensemble& ensemble, const GridReader& reader, size_t rows, size_t features,
             size_t rounds, const Runtime& runtime, Matrix out, u32* sources = nullptr);

}  // namespace vectorforge
