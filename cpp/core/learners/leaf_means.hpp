// What a single tree stores so that its leaves can show their events and exposure.
#pragma once

#include "../fitting/fit_context.hpp"

namespace vectorforge {

// Adds the result "leaves.mean": the weighted mean time or rate in each leaf of an unpruned tree.
// It is stored only where the leaves do not tell it: for survival times, of which a leaf has only
// the order, and for rates that a monotonic constraint may have moved.
void store_leaf_means(const FlatTree& tree, const Weights& weights, FitContext& fit,
                      Worker& worker);

// The results that a tree keeps when it is pruned again.
Record kept_leaf_means(const Model& model);

}  // namespace vectorforge
