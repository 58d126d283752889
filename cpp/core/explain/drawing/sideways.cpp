#include "sideways.hpp"

namespace vectorforge {

namespace {

constexpr double kColumnGap = 0.8, kBarWidth = 5, kBarHeight = 0.9;
constexpr size_t kNarrowHeading = 8;  // in characters

// A node has a horizontal band to itself and its descendants. They lie to its right, or if they are
// indented, below it. So no two boxes can overlap.
struct Band {
  size_t depth = 0;
  bool indents = false;
  double top = 0, height = 0, children_height = 0, children_middle = 0;
};

class Layout {
 public:
  Layout(const TreeCaptions& captions, RowShape shape, const Measures& measures)
      : captions_(captions),
        nodes_(captions.nodes),
        shape_(shape),
        canvas_(measures),
        bands_(nodes_.size()) {}

  Record run() {
    const double top = canvas_.draw_title(captions_.title);
    const bool has_table = shape_.figures != RowShape::in_boxes;
    size_t heading_lines = 0;
    for (size_t column = 0; has_table && column < captions_.headings.size(); ++column)
      heading_lines = std::max(heading_lines, heading_of(column).size());
    headings_bottom_ = top + static_cast<double>(heading_lines) * kLine;
    measure_boxes();
    place_boxes(headings_bottom_ + (has_table ? kRowGap : 0));
    double right = 0;
    for (size_t i = 0; i < boxes_.size(); ++i)
      draw_node(i), right = std::max(right, boxes_[i].right());
    if (has_table) right = draw_table(right + kLevelGap);
    return canvas_.finish(captions_.legend, right, bands_[0].top + bands_[0].height);
  }

 private:
  bool has_row(size_t i) const {
    return shape_.figures == RowShape::node_table ||
           (shape_.figures == RowShape::leaf_table && nodes_[i].is_last);
  }

  Texts heading_of(size_t column) const {
    const std::string& text = captions_.headings[column].text;
    if (shape_.figures == RowShape::leaf_table || text.empty()) return {text};
    return wrapped(words_of(text), kNarrowHeading);
  }

  void measure_boxes() {
    for (size_t i = 0; i < nodes_.size(); ++i) {
      const NodeCaption& node = nodes_[i];
      Band& band = bands_[i];
      band.depth = i == 0 ? 0 : bands_[node.parent].depth + 1;
      band.indents = !node.is_last && band.depth < shape_.indented_levels;
      // Beside a table, a box that lies above its children adds nothing to the width.
      const bool is_free = band.indents && shape_.figures == RowShape::leaf_table;
      const Texts summary =
          has_row(i) ? Texts{}
                     : wrapped(node.summary, is_free ? kUnlimited : shape_.line_length + 3);
      boxes_.push_back(canvas_.add_box(wrapped(node.words, shape_.line_length), summary,
                                       !has_row(i) && captions_.bars_are_shares));
    }
  }

  void place_boxes(double top) {
    for (size_t i = bands_.size(); i-- > 0;) {
      Band& band = bands_[i];
      const double own = boxes_[i].height + kRowGap;
      band.height = band.indents ? own + band.children_height : std::max(own, band.children_height);
      if (i > 0) bands_[nodes_[i].parent].children_height += band.height;
    }
    boxes_[0].left = kMargin, bands_[0].top = top;
    for (size_t i = 1; i < bands_.size(); ++i) {
      const size_t parent = nodes_[i].parent;
      const Band& above = bands_[parent];
      const double spare = above.height - above.children_height;
      const double first = above.top + (above.indents ? spare : spare / 2);
      boxes_[i].left = (above.indents ? boxes_[parent].left : boxes_[parent].right()) + kLevelGap;
      bands_[i].top = first + (parent == i - 1 ? 0 : bands_[parent + 1].height);
    }
    // A parent on the left is midway between its children, as far as its band allows.
    for (size_t i = bands_.size(); i-- > 0;) {
      const Band& band = bands_[i];
      const double reach = (boxes_[i].height + kRowGap) / 2;
      const double wanted = band.indents || nodes_[i].is_last ? 0 : band.children_middle;
      const double middle =
          std::max(band.top + reach, std::min(wanted, band.top + band.height - reach));
      boxes_[i].top = middle - boxes_[i].height / 2;
      if (i > 0) bands_[nodes_[i].parent].children_middle += middle / 2;
    }
  }

  void draw_node(size_t i) {
    const Box& box = boxes_[i];
    canvas_.draw_box(box, nodes_[i], i == 0);
    if (i == 0) return;
    const Box& above = boxes_[nodes_[i].parent];
    const bool is_indented = bands_[nodes_[i].parent].indents;
    const double bend = box.left - kLevelGap / 2;
    if (!is_indented) canvas_.line(above.right(), above.middle(), bend, above.middle());
    canvas_.line(bend, is_indented ? above.bottom() : above.middle(), bend, box.middle());
    canvas_.line(bend, box.middle(), box.left, box.middle());
  }

  // Returns the right end of the table.
  double draw_table(double left) {
    std::vector<size_t> rows;
    for (size_t i = 0; i < boxes_.size(); ++i) {
      if (!has_row(i)) continue;
      rows.push_back(i);
      canvas_.line(boxes_[i].right(), boxes_[i].middle(), left - kLevelGap / 2, boxes_[i].middle(),
                   true);
    }
    const bool is_narrow = shape_.figures == RowShape::node_table;
    double x = left;
    for (size_t column = 0; column < captions_.headings.size(); ++column) {
      if (captions_.has_bars && !is_narrow && column == captions_.bar_before) {
        for (const size_t i : rows)
          canvas_.bar(nodes_[i].bar, x, boxes_[i].middle() - kBarHeight / 2, kBarWidth, kBarHeight);
        x += kBarWidth + kColumnGap;
      }
      x = draw_column(column, rows, x) + kColumnGap;
    }
    const double rule = headings_bottom_ + kRowGap / 2;
    canvas_.line(left, rule, x - kColumnGap, rule);
    return x - kColumnGap;
  }

  // Names, which come before the bars, are aligned on the left. Returns the column's right end.
  double draw_column(size_t column, const std::vector<size_t>& rows, double left) {
    std::vector<std::pair<size_t, double>> texts;  // each with its top
    const Texts heading = heading_of(column);
    for (size_t k = 0; k < heading.size(); ++k) {
      texts.emplace_back(canvas_.add_text(heading[k], true),
                         headings_bottom_ - static_cast<double>(heading.size() - k) * kLine);
    }
    for (const size_t i : rows)
      texts.emplace_back(canvas_.add_text(nodes_[i].cells[column]), boxes_[i].middle() - kLine / 2);
    double right = left + kSwatch;
    for (const auto& [text, top] : texts) right = std::max(right, left + canvas_.width(text));
    const bool aligns_right = column >= captions_.bar_before;
    for (const auto& [text, top] : texts)
      canvas_.place(text, aligns_right ? right : left, top, aligns_right);
    canvas_.swatches(captions_.headings[column], right - kSwatch, headings_bottom_ - kLine);
    return right;
  }

  const TreeCaptions& captions_;
  const std::vector<NodeCaption>& nodes_;
  const RowShape shape_;
  Canvas canvas_;
  std::vector<Band> bands_;
  std::vector<Box> boxes_;
  double headings_bottom_ = 0;
};

}  // namespace

Record lay_out_sideways(const TreeCaptions& captions, RowShape shape, const Measures& measures) {
  return Layout(captions, shape, measures).run();
}

}  // namespace vectorforge
