// The colours of every plot, as "#rrggbb".
#pragma once

#include "../../support/record.hpp"

namespace vectorforge {

inline constexpr size_t kPaletteSize = 32;

// The first eight are the colours of Okabe and Ito (2008), which colour-blind readers can tell
// apart. The others are darker and lighter shades of them, and after kPaletteSize they repeat.
// A `strength` below 1 mixes the colour with white.
std::string palette_colour(size_t index, double strength = 1);

}  // namespace vectorforge
