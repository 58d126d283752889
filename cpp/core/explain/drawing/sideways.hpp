// The layouts of a tree in which each leaf has a row of its own, and depth grows to the right.
#pragma once

#include "canvas.hpp"

namespace vectorforge {

// The ways of trading width for height.
struct RowShape {
  // Where a node's numbers are: a table of the leaves, with the others' in their boxes; a narrower
  // table of all nodes; or in the boxes alone.
  enum Figures { leaf_table, node_table, in_boxes };

  size_t line_length;      // in characters
  size_t indented_levels;  // how many levels of nodes lie above their children, not left of them
  Figures figures = leaf_table;
};

Record lay_out_sideways(const TreeCaptions& captions, RowShape shape, const Measures& measures);

}  // namespace vectorforge
