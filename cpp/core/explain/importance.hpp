// The importance of each column.
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// Each column's share of the loss that the splits removed.
Numbers impurity_importance(const Ensemble& ensemble, const Schema& schema);

// The out-of-bag permutation importance that a forest's fit stored.
Numbers permutation_importance(const Model& model);

}  // namespace vectorforge
