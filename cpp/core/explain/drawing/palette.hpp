// The colours of every plot, as "#rrggbb".
#pragma once

#include "../../model/model.hpp"

namespace vectorforge {

inline constexpr size_t kPaletteSize = 32;

// The first eight are the colours of Okabe and Ito (2008), which colour-blind readers can tell
// apart. The others are darker and lighter shades of them, and after kPaletteSize they repeat.
std::string palette_colour(size_t index);

// A colour mixed with white, of which there is none at a `strength` of 1.
std::string tint(const std::string& colour, double strength);

// A colour for each of a plot's series, such as its classes. The argument `colors` may have them in
// order, or some of them by name. The others come from the palette.
Texts series_colours(const Model& model, const Record& arguments, const Texts& names);

}  // namespace vectorforge
