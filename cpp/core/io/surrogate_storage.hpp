// The surrogate splits of a tree in the model file.
#pragma once

#include "../support/record.hpp"
#include "../tree/flat_tree.hpp"

namespace vectorforge {

// The arrays' names start with the prefix. A tree without surrogates has none.
void write_surrogates(const FlatTree& tree, const std::string& prefix, Record& record);
void read_surrogates(const Record& record, const std::string& prefix, const Schema& schema,
                     FlatTree& tree);

}  // namespace vectorforge
