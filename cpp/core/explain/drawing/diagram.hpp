// A drawing of a tree as rectangles, lines and text, which each host only has to paint.
//
// The root is on the left, and each leaf leads to its row of a table on the right. Lengths are in
// ems, so that one font size scales the whole drawing, and y grows downwards.
#pragma once

#include "captions.hpp"

namespace vectorforge {

// A host asks twice: first without `widths`, and then with the width that each of the first
// answer's texts has in its own font. If `room` holds the width and the height to fill, the drawing
// takes the shape that allows the largest text. The arrays are:
//
//   size     the width and the height
//   rect.*   left, top, width, height, fill, and is_box (1 for a node's box, which has a border)
//   line.*   x0, y0, x1, y1, and is_dotted
//   text.*   string, x, y (the baseline), width, is_bold, and align (0 if x is the left end, and 1
//            if it is the right)
Record lay_out_tree(const TreeCaptions& captions, const Numbers& room, const Numbers& widths);

}  // namespace vectorforge
