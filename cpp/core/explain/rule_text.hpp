// A tree's nodes in words.
#pragma once

#include "../model/model.hpp"
#include "../tree/statistics.hpp"

namespace vectorforge {

// The condition that the rows on one side of a split meet, as text. A brief one rounds numbers and
// shortens lists.
std::string condition(const Model& model, const FlatTree& tree, const FlatNode& node, bool right,
                      bool brief);

// One line for each node down to `max_depth`.
std::string rules(const Model& model, const FlatTree& tree, size_t max_depth);

// The layout of a tree drawing, with one box for each node. `depth` is a box's column and `row` is
// its vertical centre. Boxes without children are one row apart. `parent` is a box's position, or
// -1. `condition` and `outcome` are its two lines. `hue` is a class's index (NaN for numbers), and
// `strength`, from 0 to 1, is the class's share or the relative value.
Record diagram(const Model& model, const FlatTree& tree, size_t max_depth);

}  // namespace vectorforge
