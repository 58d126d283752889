// The y that trees and forests derive from survival times, or from counts with an offset.
#pragma once

#include "../data/labels.hpp"
#include "../support/parameters.hpp"

namespace vectorforge {

// Nothing if the trees can learn from the labels as they are.
std::optional<Labels> derive_tree_labels(const Labels& given, const Parameters& parameters);

}  // namespace vectorforge
