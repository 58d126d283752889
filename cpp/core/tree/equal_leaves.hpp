// Undoing the splits that monotonic constraints have left without an effect.
#pragma once

#include "../support/buffer.hpp"
#include "node.hpp"

namespace vectorforge {

// Both children of a split can be clipped to the same bound. This makes each such split one leaf,
// from the bottom up, so no prediction changes. `has_classes` is that of the criterion.
void join_equal_leaves(Node& root, bool has_classes, Arena& arena);

}  // namespace vectorforge
