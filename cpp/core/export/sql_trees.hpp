// A tree as a CASE expression.
#pragma once

#include "program.hpp"
#include "sql_dialect.hpp"

namespace vectorforge {

// What a tree adds to one of its sums, or nothing if that is always 0. A subtree that adds the same
// for every row is written as that number.
//
// The deeper child of a split continues the same CASE, and only the other is nested. So nesting
// grows with the logarithm of the leaves, however deep the tree is. `tests` counts the tests
// written.
std::optional<std::string> tree_case(const ExportedTree& tree, u32 output, const Texts& features,
                                     const SqlDialect& dialect, size_t& tests);

}  // namespace vectorforge
