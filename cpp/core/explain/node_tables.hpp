// A model's nodes as tables. api/inspection.hpp lists their columns.
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// A row for each node of each tree, for `splits()`. Under several targets, "value" has each
// node's predictions one after another.
Record split_table(const Model& model, bool with_counts);

// One tree as the arrays of scikit-learn's `tree_`.
Record node_arrays(const Model& model, const FlatTree& tree);

// A row for each surrogate split of a single tree. `below` is the side of the values up to the
// threshold, and the categories are listed as in `split_table`.
Record surrogate_table(const Model& model);

}  // namespace vectorforge
