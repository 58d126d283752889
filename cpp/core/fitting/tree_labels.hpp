// Survival and offsets for trees and forests, as regressions on a y that is derived from the
// labels.
#pragma once

#include "../data/labels.hpp"
#include "../support/parameters.hpp"

namespace vectorforge {

// Nothing if the trees can learn from the labels as they are.
std::optional<Labels> derive_tree_labels(const Labels& given, const Parameters& parameters);

}  // namespace vectorforge
