#include "palette.hpp"

#include "../../support/text.hpp"
#include "../output_names.hpp"
#include "../wording.hpp"

#include <cstdio>

namespace vectorforge {

namespace {

std::string mixed(unsigned long colour, double brightness, double strength) {
  const auto channel = [&](int shift) {
    const double full = static_cast<double>(colour >> shift & 0xff) * brightness;
    return static_cast<unsigned>(255.5 - (255 - full) * strength) & 0xff;
  };
  char text[8];
  std::snprintf(text, sizeof text, "#%02x%02x%02x", channel(16), channel(8), channel(0));
  return text;
}

bool is_colour(const std::string& text) {
  return text.size() == 7 && text[0] == '#' &&
         text.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string::npos;
}

bool is_output(const Model& model, const std::string& name) {
  const std::vector<NamedOutput> outputs = named_outputs(model);
  return std::any_of(outputs.begin(), outputs.end(),
                     [&](const NamedOutput& output) { return output.name == name; });
}

}  // namespace

std::string palette_colour(size_t index) {
  constexpr u32 kHues[] = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                           0x56b4e9, 0xd55e00, 0xf0e442, 0x999999};
  constexpr double kBrightness[] = {1, 0.6, 1, 0.3}, kStrength[] = {1, 1, 0.45, 1};
  const size_t shade = index % kPaletteSize / 8;
  return mixed(kHues[index % 8], kBrightness[shade], kStrength[shade]);
}

std::string tint(const std::string& colour, double strength) {
  return mixed(std::stoul(colour.substr(1), nullptr, 16), 1, strength);
}

Texts series_colours(const Model& model, const Record& arguments, const Texts& names) {
  Texts given = texts_of(arguments, "colors");
  const Texts keys = texts_of(arguments, "colors.keys");
  if (!std::all_of(given.begin(), given.end(), is_colour))
    throw InputError("colors must each be of the form \"#rrggbb\"");
  if (!given.empty() && keys.size() != given.size()) {
    if (given.size() < names.size()) {
      throw InputError("colors has " + counted(given.size(), "colour", "colours") +
                       ", but this plot needs " + std::to_string(names.size()));
    }
    given.resize(names.size());
    return given;
  }
  Texts colours;
  for (size_t k = 0; k < names.size(); ++k) colours.push_back(palette_colour(k));
  for (size_t k = 0; k < given.size(); ++k) {
    const std::string key = as_class_label(model, keys[k]);
    const auto found = std::find(names.begin(), names.end(), key);
    if (found != names.end()) {
      colours[static_cast<size_t>(found - names.begin())] = given[k];
    } else if (!is_output(model, key)) {
      throw InputError("colors names " + quoted(key) +
                       ", but this plot has no such class or curve");
    }
  }
  return colours;
}

}  // namespace vectorforge
