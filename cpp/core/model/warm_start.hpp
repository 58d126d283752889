#pragma once

#include "model.hpp"

namespace vectorforge {

// The trees of an earlier forest, once it is clear that a forest of `count` may start with them.
// A forest that mixes trees of different rows or draws loses its "fingerprint" from the results.
std::vector<FlatTree> trees_to_grow_on(const Model& earlier, Problem& problem, size_t count);

}  // namespace vectorforge
