#include "diagram.hpp"

namespace vectorforge {

namespace {

constexpr double kLine = 1.2, kBaseline = 0.93;  // the height of a line, and its baseline's depth
constexpr double kSidePadding = 0.45, kTopPadding = 0.2, kMargin = 0.3;
constexpr double kRowGap = 0.25, kLevelGap = 1.2, kColumnGap = 0.8;
constexpr double kBarWidth = 5, kBarHeight = 0.9, kStripHeight = 0.3, kSwatch = 0.9;
const Numbers kUsualRoom{80, 80};

// Two ways of trading width for height.
struct Shape {
  size_t line_length;     // in characters
  size_t stacked_levels;  // how many levels of nodes lie between their children, not left of them
};

// Collects what is to be painted.
class Canvas {
 public:
  explicit Canvas(const Numbers& widths) : widths_(widths) {}

  // Texts must be added in an order that does not depend on their widths.
  size_t add_text(const std::string& text, bool is_bold = false) {
    const size_t index = scene.texts("text.string").size();
    const double guess = (is_bold ? 0.58 : 0.54) * static_cast<double>(character_count(text));
    scene.texts("text.string").push_back(text);
    append("text.", {{"x", 0},
                     {"y", 0},
                     {"align", 0},
                     {"is_bold", is_bold},
                     {"width", index < widths_.size() ? widths_[index] : guess}});
    return index;
  }
  double width(size_t text) { return scene.numbers("text.width")[text]; }
  void place(size_t text, double x, double line_top, bool ends_at_x = false) {
    scene.numbers("text.x")[text] = x, scene.numbers("text.y")[text] = line_top + kBaseline;
    scene.numbers("text.align")[text] = ends_at_x;
  }

  void rect(double left, double top, double width, double height, const std::string& fill,
            bool is_box = false) {
    append(
        "rect.",
        {{"left", left}, {"top", top}, {"width", width}, {"height", height}, {"is_box", is_box}});
    scene.texts("rect.fill").push_back(fill);
  }
  void bar(const std::vector<BarPart>& parts, double left, double top, double width,
           double height) {
    for (const auto& [from, to, colour] : parts)
      rect(left + from * width, top, (to - from) * width, height, colour);
  }
  void line(double x0, double y0, double x1, double y1, bool is_dotted = false) {
    append("line.", {{"x0", x0}, {"y0", y0}, {"x1", x1}, {"y1", y1}, {"is_dotted", is_dotted}});
  }

  Record scene;

 private:
  void append(const std::string& prefix,
              std::initializer_list<std::pair<const char*, double>> values) {
    for (const auto& [name, value] : values) scene.numbers(prefix + name).push_back(value);
  }

  const Numbers& widths_;
};

Texts wrapped(const Texts& words, size_t line_length) {
  Texts lines;
  for (const std::string& word : words) {
    if (lines.empty() || character_count(lines.back() + word) >= line_length) {
      lines.push_back(word);
    } else {
      lines.back() += " " + word;
    }
  }
  return lines;
}

// A node has a horizontal band to itself and its descendants. They lie to its right, or if it is
// stacked, above and below it. So no two boxes can overlap.
struct Box {
  std::vector<size_t> lines;
  size_t depth = 0;
  bool is_stacked = false;
  double left = 0, width = 0, height = 0, middle = 0;
  double band_top = 0, band = 0, children_band = 0;

  double right() const { return left + width; }
};

class Layout {
 public:
  Layout(const TreeCaptions& captions, Shape shape, const Numbers& widths)
      : captions_(captions), nodes_(captions.nodes), canvas_(widths), boxes_(nodes_.size()) {
    measure_boxes(shape);
    place_boxes(kMargin + kLine + kRowGap);
    for (size_t i = 0; i < boxes_.size(); ++i) draw_box(i);
    const double right = draw_table();
    const auto [width, height] = draw_legend(right, boxes_[0].band_top + boxes_[0].band);
    canvas_.scene.numbers("size") = {width + kMargin, height + kMargin};
  }

  Record& scene() { return canvas_.scene; }

 private:
  void measure_boxes(Shape shape) {
    for (size_t i = 0; i < boxes_.size(); ++i) {
      Box& box = boxes_[i];
      box.depth = i == 0 ? 0 : parent(i).depth + 1;
      box.is_stacked = !nodes_[i].is_last && box.depth < shape.stacked_levels;
      for (const std::string& line : wrapped(nodes_[i].words, shape.line_length))
        box.lines.push_back(canvas_.add_text(line, true));
      // A stacked box adds nothing to the width.
      const size_t length = box.is_stacked ? kUnlimited : shape.line_length + 3;
      for (const std::string& line :
           wrapped(nodes_[i].is_last ? Texts{} : nodes_[i].summary, length))
        box.lines.push_back(canvas_.add_text(line));
      for (const size_t line : box.lines) box.width = std::max(box.width, canvas_.width(line));
      box.width += 2 * kSidePadding;
      box.height = static_cast<double>(box.lines.size()) * kLine + 2 * kTopPadding +
                   (has_strip(i) ? kStripHeight : 0);
    }
  }

  bool has_strip(size_t i) const { return !nodes_[i].is_last && !nodes_[i].bar.empty(); }
  Box& parent(size_t i) { return boxes_[nodes_[i].parent]; }

  void place_boxes(double top) {
    for (size_t i = boxes_.size(); i-- > 0;) {
      Box& box = boxes_[i];
      const double own = box.height + kRowGap;
      box.band = box.is_stacked ? own + box.children_band : std::max(own, box.children_band);
      if (i > 0) parent(i).children_band += box.band;
    }
    boxes_[0].left = kMargin, boxes_[0].band_top = top;
    for (size_t i = 1; i < boxes_.size(); ++i) {
      Box &box = boxes_[i], &above = parent(i);
      const double spare = above.is_stacked ? 0 : (above.band - above.children_band) / 2;
      const bool is_first = nodes_[i].parent == i - 1;
      box.left = (above.is_stacked ? above.left + kLevelGap : above.right()) + kLevelGap;
      box.band_top = above.band_top + (is_first ? spare : above.band - spare - box.band);
    }
    // A parent is midway between its children, as far as its band allows.
    for (size_t i = boxes_.size(); i-- > 0;) {
      Box& box = boxes_[i];
      const double reach = (box.height + kRowGap) / 2;
      if (nodes_[i].is_last) box.middle = box.band_top + reach;
      if (box.is_stacked) box.middle = box.band_top + boxes_[i + 1].band + reach;
      box.middle =
          std::max(box.band_top + reach, std::min(box.middle, box.band_top + box.band - reach));
      if (i > 0) parent(i).middle += box.middle / 2;
    }
  }

  void draw_box(size_t i) {
    const Box& box = boxes_[i];
    double top = box.middle - box.height / 2;
    canvas_.rect(box.left, top, box.width, box.height, nodes_[i].fill, true);
    if (has_strip(i))
      canvas_.bar(nodes_[i].bar, box.left, top + box.height - kStripHeight, box.width,
                  kStripHeight);
    for (const size_t line : box.lines)
      canvas_.place(line, box.left + kSidePadding, top + kTopPadding), top += kLine;
    if (i == 0) return;
    const Box& above = parent(i);
    const double bend = box.left - (above.is_stacked ? kLevelGap : kLevelGap / 2);
    double from = above.middle;
    if (above.is_stacked) from += std::copysign(above.height / 2, box.middle - from);
    if (!above.is_stacked) canvas_.line(above.right(), from, bend, from);
    canvas_.line(bend, from, bend, box.middle);
    canvas_.line(bend, box.middle, box.left, box.middle);
  }

  // Returns the right end of the table.
  double draw_table() {
    std::vector<size_t> rows;
    double x = 0;
    for (size_t i = 0; i < boxes_.size(); ++i) {
      if (nodes_[i].is_last) rows.push_back(i);
      x = std::max(x, boxes_[i].right() + kLevelGap);
    }
    for (const size_t i : rows)
      canvas_.line(boxes_[i].right(), boxes_[i].middle, x - kSidePadding, boxes_[i].middle, true);
    const double left = x;
    for (size_t column = 0; column < captions_.headings.size(); ++column) {
      if (captions_.has_bars && column == captions_.bar_before) {
        for (const size_t i : rows)
          canvas_.bar(nodes_[i].bar, x, boxes_[i].middle - kBarHeight / 2, kBarWidth, kBarHeight);
        x += kBarWidth + kColumnGap;
      }
      x = draw_column(column, rows, x) + kColumnGap;
    }
    canvas_.line(left, kMargin + kLine + kRowGap / 2, x - kColumnGap,
                 kMargin + kLine + kRowGap / 2);
    return x - kColumnGap;
  }

  // Names, which come before the bars, are aligned on the left. Returns the column's right end.
  double draw_column(size_t column, const std::vector<size_t>& rows, double left) {
    const Key& heading = captions_.headings[column];
    std::vector<size_t> texts{canvas_.add_text(heading.text, true)};
    for (const size_t i : rows) texts.push_back(canvas_.add_text(nodes_[i].cells[column]));
    double right = left + kSwatch;
    for (const size_t text : texts) right = std::max(right, left + canvas_.width(text));
    const bool aligns_right = column >= captions_.bar_before;
    for (size_t k = 0; k < texts.size(); ++k) {
      const double top = k == 0 ? kMargin : boxes_[rows[k - 1]].middle - kLine / 2;
      canvas_.place(texts[k], aligns_right ? right : left, top, aligns_right);
    }
    draw_swatches(heading, right - kSwatch, kMargin);
    return right;
  }

  void draw_swatches(const Key& key, double left, double line_top) {
    for (const std::string& colour : key.swatches)
      canvas_.rect(left, line_top + (kLine - kSwatch) / 2, kSwatch, kSwatch, colour),
          left += kSwatch;
  }

  // Fills lines from the left. Returns the right end and the bottom of the whole drawing.
  std::pair<double, double> draw_legend(double right, double bottom) {
    double x = kInfinity;
    for (const Key& key : captions_.legend) {
      const size_t text = canvas_.add_text(key.text);
      const double indent =
          static_cast<double>(key.swatches.size()) * kSwatch + (key.swatches.empty() ? 0 : 0.35);
      const double width = indent + canvas_.width(text);
      if (x + width > right) x = kMargin, bottom += kLine + kRowGap;
      draw_swatches(key, x, bottom - kLine);
      canvas_.place(text, x + indent, bottom - kLine);
      right = std::max(right, x + width), x += width + kLevelGap;
    }
    return {right, bottom};
  }

  const TreeCaptions& captions_;
  const std::vector<NodeCaption>& nodes_;
  Canvas canvas_;
  std::vector<Box> boxes_;
};

// The plainest shape, unless another lets the drawing be clearly larger.
Shape best_shape(const TreeCaptions& captions, const Numbers& room) {
  Shape best{};
  double largest = 0;
  for (size_t levels = 0; levels <= 4; ++levels) {
    for (const size_t length : {42u, 32u, 24u, 18u, 13u}) {
      const Numbers size = Layout(captions, {length, levels}, {}).scene().numbers("size");
      const double scale = std::min({1.0, room[0] / size[0], room[1] / size[1]});
      if (largest == 0 || scale > 1.06 * largest) best = {length, levels}, largest = scale;
    }
  }
  return best;
}

}  // namespace

Record lay_out_tree(const TreeCaptions& captions, const Numbers& room, const Numbers& widths) {
  const Shape shape = best_shape(captions, room.size() == 2 ? room : kUsualRoom);
  return std::move(Layout(captions, shape, widths).scene());
}

}  // namespace vectorforge
