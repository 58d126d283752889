#include "diagram.hpp"

#include "../../support/text.hpp"
#include "sideways.hpp"
#include "top_down.hpp"

namespace vectorforge {

namespace {

// The room of a figure that takes the drawing's size. An indented one aims at a journal's column,
// which is 3.3 inches wide.
constexpr double kUsualRoom = 90, kColumnPoints = 3.3 * 72, kUsualPoints = 9;
constexpr size_t kMostIndentedLevels = 4;

using Shape = std::function<Record(const Measures&)>;

// The shapes that a layout may take, from the plainest on.
std::vector<Shape> shapes_of(const TreeCaptions& captions, const std::string& layout) {
  std::vector<Shape> shapes;
  if (layout == "top_down") {
    for (const size_t length : {24u, 18u, 13u, 9u})
      shapes.push_back(
          [&, length](auto& each) { return lay_out_top_down(captions, length, each); });
    return shapes;
  }
  const auto add = [&](size_t levels, RowShape::Figures figures) {
    for (const size_t length : {42u, 32u, 24u, 18u, 13u}) {
      const RowShape shape{length, levels, figures};
      shapes.push_back([&, shape](auto& each) { return lay_out_sideways(captions, shape, each); });
    }
  };
  if (layout != "indented") add(0, RowShape::leaf_table);
  if (layout == "sideways") return shapes;
  for (size_t levels = 1; layout == "auto" && levels <= kMostIndentedLevels; ++levels)
    add(levels, RowShape::leaf_table);
  add(kUnlimited, RowShape::node_table), add(kUnlimited, RowShape::in_boxes);
  return shapes;
}

// The factor, up to 1, by which a scene must shrink to fit.
double scale_in(const Numbers& room, const Record& scene) {
  const Numbers& size = scene.numbers_in("size");
  return std::min({1.0, room[0] / size[0], room[1] / size[1]});
}

}  // namespace

Record lay_out_tree(const TreeCaptions& captions, const std::string& layout, Measures measures,
                    std::optional<double> font_size) {
  const bool has_room = measures.room.size() == 2;
  if (!has_room) {
    measures.room = layout == "indented"
                        ? Numbers{kColumnPoints / font_size.value_or(kUsualPoints), kInfinity}
                        : Numbers{kUsualRoom, kUsualRoom};
  }
  // The plainest shape is kept unless another is clearly larger, or is needed for a set font size.
  // Estimates of widths can be a little low, so such a drawing is chosen for a narrower room.
  const bool must_fit = has_room && font_size;
  const Numbers room{measures.room[0] * (must_fit ? 0.98 : 1), measures.room[1]};
  const std::vector<Shape> shapes = shapes_of(captions, layout);
  size_t best = 0;
  double largest = 0;
  for (size_t k = 0; k < shapes.size() && largest < 1; ++k) {
    const double scale = scale_in(room, shapes[k]({measures.room, measures.letters, {}}));
    if (scale > (must_fit ? 1 : 1.06) * largest) best = k, largest = scale;
  }
  Record scene = shapes[best](measures);
  const double scale = scale_in(measures.room, scene);
  if (must_fit && !measures.widths.empty() && scale < 1) {
    throw InputError("the tree does not fit at a font_size of " + format_number(*font_size) +
                     ", but would at about " +
                     format_number(std::floor(*font_size * scale * 9.8) / 10) +
                     "; lower font_size or max_depth, or give it more room or another layout");
  }
  return scene;
}

}  // namespace vectorforge
