#include "palette.hpp"

#include <cstdio>

namespace vectorforge {

std::string palette_colour(size_t index, double strength) {
  constexpr u32 kHues[] = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                           0x56b4e9, 0xd55e00, 0xf0e442, 0x999999};
  constexpr double kBrightness[] = {1, 0.6, 1, 0.3}, kStrength[] = {1, 1, 0.45, 1};
  const size_t shade = index % kPaletteSize / 8;
  const auto channel = [&](int shift) {
    const double full = (kHues[index % 8] >> shift & 0xff) * kBrightness[shade];
    return static_cast<unsigned>(255.5 - (255 - full) * strength * kStrength[shade]) & 0xff;
  };
  char text[8];
  std::snprintf(text, sizeof text, "#%02x%02x%02x", channel(16), channel(8), channel(0));
  return text;
}

}  // namespace vectorforge
