#pragma once

#include "../../model/model.hpp"

namespace vectorforge {

// The trees of an earlier forest, once it is clear that a forest of `count` may start with them.
// A forest that mixes trees of different rows or draws loses its "fingerprint" from the results.
std::vector<FlatTree> warm_start_trees(const Model& earlier, FitContext& fit, size_t count);

}  // namespace vectorforge
