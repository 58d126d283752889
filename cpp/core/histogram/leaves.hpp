// The last step of a binned tree: fitting its leaves exactly, and adding them to the scores.
#pragma once

#include "gradient_splitter.hpp"

namespace vectorforge {

// A tree that was grown on coarse gradients gets its leaves' values, and its gains, from the exact
// ones of all its rows. Any tree is then added to the scores of the whole table.
void finish_leaves(Node& root, BoostedTree& tree, const BinnedTable& bins,
                   const BoostingSettings& settings, const BuildContext& context, Worker& worker);

}  // namespace vectorforge
