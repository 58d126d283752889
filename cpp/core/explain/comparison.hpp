// Comparing two models, node by node.
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// Empty when two models have identical splits, and otherwise a sentence on the first difference.
std::string first_difference(const Model& a, const Model& b);

}  // namespace vectorforge
