#pragma once

#include "../model/ensemble.hpp"

namespace vectorforge {

// Grows one tree, and prunes it as `ccp_alpha` says.
Ensemble fit_single_tree(FitContext& fit);

// Prunes at an alpha in the user's units.
FlatTree prune_at(const FlatTree& tree, double alpha, const Schema& schema,
                  const Ensemble& ensemble);

// The columns `ccp_alphas`, `impurities` and `leaves`.
Record pruning_path(const Ensemble& ensemble);

}  // namespace vectorforge
