// What the layouts of a tree share: boxes, the title and the legend, and the scene that they fill.
#pragma once

#include "captions.hpp"

namespace vectorforge {

// In ems: the height of a line, and the space around the drawing, between rows, and between levels.
inline constexpr double kLine = 1.2, kMargin = 0.3, kRowGap = 0.25, kLevelGap = 1.2, kSwatch = 0.9;

// What the host has measured, in ems. Any of the arrays may be empty.
struct Measures {
  Numbers room;     // the width and the height to fill
  Numbers letters;  // the width of each character from " " to "~", and then the same in bold
  Numbers widths;   // of each text of an earlier scene with the same room and letters
};

// Joins words into lines of about so many characters.
Texts wrapped(const Texts& words, size_t line_length);

// A node's box. Its top and its left are for a layout to set.
struct Box {
  std::vector<size_t> lines;
  bool has_strip = false;  // of the classes' shares, along the bottom
  double left = 0, top = 0, width = 0, height = 0;

  double right() const { return left + width; }
  double bottom() const { return top + height; }
  double centre() const { return left + width / 2; }
  double middle() const { return top + height / 2; }
};

// Collects what is to be painted. Texts must be added in an order that does not depend on
// Measures::widths.
class Canvas {
 public:
  explicit Canvas(const Measures& measures) : measures_(measures) {}

  size_t add_text(const std::string& text, bool is_bold = false);
  double width(size_t text) { return scene_.numbers("text.width")[text]; }
  // `align` is the share of the text that lies left of x.
  void place(size_t text, double x, double line_top, double align = 0);

  void line(double x0, double y0, double x1, double y1, bool is_dotted = false);
  void bar(const std::vector<BarPart>& parts, double left, double top, double width, double height);
  void swatches(const Key& key, double left, double line_top);

  Box add_box(const Texts& bold_lines, const Texts& plain_lines, bool has_strip);
  void draw_box(const Box& box, const NodeCaption& node, bool is_root, bool is_centred = false);

  // Returns the top of the room below it.
  double draw_title(const Texts& sentences);
  // Adds the legend under a drawing that ends there, and gives the scene.
  Record finish(const std::vector<Key>& legend, double right, double bottom);

 private:
  double estimate(const std::string& text, bool is_bold) const;
  void rect(double left, double top, double width, double height, const std::string& fill,
            bool is_box = false, bool is_root = false);
  void append(const std::string& prefix,
              std::initializer_list<std::pair<const char*, double>> values);

  const Measures& measures_;
  Record scene_;
  double title_right_ = 0;
};

}  // namespace vectorforge
