#include "canvas.hpp"

namespace vectorforge {

namespace {

constexpr double kBaseline = 0.93;  // below the top of a line
constexpr double kSidePadding = 0.45, kTopPadding = 0.2, kStripHeight = 0.3, kWidestTitle = 44;
constexpr size_t kLetters = '~' - ' ' + 1;

}  // namespace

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

double Canvas::estimate(const std::string& text, bool is_bold) const {
  const double usual = is_bold ? 0.58 : 0.54;
  double width = usual * static_cast<double>(character_count(text));
  if (measures_.letters.size() != 2 * kLetters) return width;
  for (const char byte : text) {
    if (byte >= ' ' && byte <= '~')
      width += measures_.letters[is_bold * kLetters + static_cast<size_t>(byte - ' ')] - usual;
  }
  return width;
}

size_t Canvas::add_text(const std::string& text, bool is_bold) {
  const size_t index = scene_.texts("text.string").size();
  const Numbers& widths = measures_.widths;
  scene_.texts("text.string").push_back(text);
  append("text.", {{"x", 0},
                   {"y", 0},
                   {"align", 0},
                   {"is_bold", is_bold},
                   {"width", index < widths.size() ? widths[index] : estimate(text, is_bold)}});
  return index;
}

void Canvas::place(size_t text, double x, double line_top, double align) {
  scene_.numbers("text.x")[text] = x, scene_.numbers("text.y")[text] = line_top + kBaseline;
  scene_.numbers("text.align")[text] = align;
}

void Canvas::line(double x0, double y0, double x1, double y1, bool is_dotted) {
  append("line.", {{"x0", x0}, {"y0", y0}, {"x1", x1}, {"y1", y1}, {"is_dotted", is_dotted}});
}

void Canvas::bar(const std::vector<BarPart>& parts, double left, double top, double width,
                 double height) {
  for (const auto& [from, to, colour] : parts)
    rect(left + from * width, top, (to - from) * width, height, colour);
}

void Canvas::swatches(const Key& key, double left, double line_top) {
  for (const std::string& colour : key.swatches)
    rect(left, line_top + (kLine - kSwatch) / 2, kSwatch, kSwatch, colour), left += kSwatch;
}

Box Canvas::add_box(const Texts& bold_lines, const Texts& plain_lines, bool has_strip) {
  Box box{{}, has_strip};
  for (const std::string& line : bold_lines) box.lines.push_back(add_text(line, true));
  for (const std::string& line : plain_lines) box.lines.push_back(add_text(line));
  for (const size_t line : box.lines) box.width = std::max(box.width, width(line));
  box.width += 2 * kSidePadding;
  box.height = static_cast<double>(box.lines.size()) * kLine + 2 * kTopPadding +
               (has_strip ? kStripHeight : 0);
  return box;
}

void Canvas::draw_box(const Box& box, const NodeCaption& node, bool is_root, bool is_centred) {
  rect(box.left, box.top, box.width, box.height, node.fill, true, is_root);
  if (box.has_strip) bar(node.bar, box.left, box.bottom() - kStripHeight, box.width, kStripHeight);
  double top = box.top + kTopPadding;
  for (const size_t line : box.lines) {
    place(line, is_centred ? box.centre() : box.left + kSidePadding, top, is_centred ? 0.5 : 0);
    top += kLine;
  }
}

double Canvas::draw_title(const Texts& sentences) {
  const double room =
      measures_.room.empty() ? kWidestTitle : std::min(kWidestTitle, 0.95 * measures_.room[0]);
  double top = kMargin;
  for (size_t k = 0; k < sentences.size(); ++k) {
    Texts lines;
    for (const std::string& word : words_of(sentences[k])) {
      if (lines.empty() || estimate(lines.back() + " " + word, k == 0) > room) {
        lines.push_back(word);
      } else {
        lines.back() += " " + word;
      }
    }
    for (const std::string& line : lines) {
      const size_t text = add_text(line, k == 0);
      place(text, kMargin, top);
      top += kLine, title_right_ = std::max(title_right_, kMargin + width(text));
    }
  }
  return sentences.empty() ? top : top + 2 * kRowGap;
}

// The legend fills lines from the left.
Record Canvas::finish(const std::vector<Key>& legend, double right, double bottom) {
  right = std::max(right, title_right_);
  double x = kInfinity;
  for (const Key& key : legend) {
    const size_t text = add_text(key.text);
    const double indent =
        static_cast<double>(key.swatches.size()) * kSwatch + (key.swatches.empty() ? 0 : 0.35);
    const double length = indent + width(text);
    if (x + length > right) x = kMargin, bottom += kLine + kRowGap;
    swatches(key, x, bottom - kLine);
    place(text, x + indent, bottom - kLine);
    right = std::max(right, x + length), x += length + kLevelGap;
  }
  // A tree of one box may have no lines.
  for (const char* name : {"x0", "y0", "x1", "y1", "is_dotted"})
    scene_.numbers(std::string("line.") + name);
  scene_.numbers("size") = {right + kMargin, bottom + kMargin};
  return std::move(scene_);
}

void Canvas::rect(double left, double top, double width, double height, const std::string& fill,
                  bool is_box, bool is_root) {
  append("rect.", {{"left", left},
                   {"top", top},
                   {"width", width},
                   {"height", height},
                   {"is_box", is_box},
                   {"is_root", is_root}});
  scene_.texts("rect.fill").push_back(fill);
}

void Canvas::append(const std::string& prefix,
                    std::initializer_list<std::pair<const char*, double>> values) {
  for (const auto& [name, value] : values) scene_.numbers(prefix + name).push_back(value);
}

}  // namespace vectorforge
