// A drawing of a tree as rectangles, lines and text, which each host only has to paint. Lengths are
// in ems, so that one font size scales the whole drawing, and y grows downwards.
#pragma once

#include "canvas.hpp"

namespace vectorforge {

// "sideways" has the root on the left, and each leaf leads to its row of a table. "indented" has
// each node above its children, as in an outline, and suits a narrow column. "auto" is sideways,
// with as many levels indented as let the text be clearly larger. "top_down" has a row for each
// level.
inline const Texts kLayouts{"auto", "sideways", "top_down", "indented"};

// A host asks twice: first without Measures::widths, and then with the width that each of the first
// answer's texts has in its own font. The drawing takes the shape that allows the largest text in
// the room. With a `font_size`, which is the points in an em, a drawing that overflows a given room
// is refused. The arrays are:
//
//   size     the width and the height
//   rect.*   left, top, width, height, fill, is_box (1 for a node's box, which has a border), and
//            is_root (1 for the root's, whose border is heavy)
//   line.*   x0, y0, x1, y1, and is_dotted
//   text.*   string, x, y (the baseline), width, is_bold, and align (the share of the text that
//            lies left of x)
Record lay_out_tree(const TreeCaptions& captions, const std::string& layout, Measures measures,
                    std::optional<double> font_size);

}  // namespace vectorforge
