// The importance of each column.
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// Each column's share of the loss that the splits removed.
Numbers impurity_importance(const Ensemble& ensemble, const Schema& schema);

// The out-of-bag permutation importance that a forest's fit stored, as the arrays `importance` and
// `standard_error`. The latter is NaN if the model's file is older than format 3.
Record permutation_importance(const Model& model);

// The standard error of the mean of `count` numbers, of which those not in `values` are 0. It is
// NaN for a single number.
double standard_error_of_mean(const Numbers& values, size_t count);

}  // namespace vectorforge
