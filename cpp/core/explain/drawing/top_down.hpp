// The layout of a tree with its root at the top, and a row for each level.
#pragma once

#include "canvas.hpp"

namespace vectorforge {

// `line_length` is in characters.
Record lay_out_top_down(const TreeCaptions& captions, size_t line_length, const Measures& measures);

}  // namespace vectorforge
