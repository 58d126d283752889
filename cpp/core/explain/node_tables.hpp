// A model's nodes as tables. api/inspection.hpp lists their columns.
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// A row for each node of each tree, for `splits()`. Under several targets, "value" has each
// node's predictions one after another.
Record split_table(const Model& model, bool with_counts);

// One tree as the arrays of scikit-learn's `tree_`.
Record node_arrays(const Model& model, const FlatTree& tree);

}  // namespace vectorforge
