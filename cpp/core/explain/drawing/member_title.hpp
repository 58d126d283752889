// What a drawing of one tree of an ensemble says above it.
#pragma once

#include "../wording.hpp"

namespace vectorforge {

// "Tree 3 of 200", which counts from 1, and a sentence on what its leaves mean. A single tree has
// neither.
Texts member_title(const Model& model, size_t tree, const Wording& wording);

}  // namespace vectorforge
