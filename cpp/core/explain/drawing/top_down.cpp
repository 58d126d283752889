#include "top_down.hpp"

namespace vectorforge {

namespace {

constexpr double kBoxGap = 0.5, kEdgeHeight = 1.5;

// For each level of a subtree, its left and right ends, measured from the centre of its root.
using Outline = std::vector<std::pair<double, double>>;

// How far each box's centre is to the right of its parent's, and the whole tree's outline. Two
// subtrees are pushed together until they would touch at some level (Reingold and Tilford 1981).
std::pair<Numbers, Outline> pack(const std::vector<NodeCaption>& nodes,
                                 const std::vector<Box>& boxes) {
  Numbers shifts(nodes.size());
  std::vector<std::pair<size_t, Outline>> waiting;  // subtrees whose parent is yet to come
  for (size_t i = nodes.size(); i-- > 0;) {
    Outline own{{-boxes[i].width / 2, boxes[i].width / 2}};
    if (!nodes[i].is_last) {
      const auto& [first, left] = waiting.back();
      const auto& [second, right] = waiting[waiting.size() - 2];
      double half = 0;
      for (size_t level = 0; level < std::min(left.size(), right.size()); ++level)
        half = std::max(half, (left[level].second - right[level].first + kBoxGap) / 2);
      shifts[first] = -half, shifts[second] = half;
      for (size_t level = 0; level < std::max(left.size(), right.size()); ++level) {
        own.emplace_back(
            level < left.size() ? left[level].first - half : right[level].first + half,
            level < right.size() ? right[level].second + half : left[level].second - half);
      }
      waiting.resize(waiting.size() - 2);
    }
    waiting.emplace_back(i, std::move(own));
  }
  return {std::move(shifts), std::move(waiting[0].second)};
}

}  // namespace

Record lay_out_top_down(const TreeCaptions& captions, size_t line_length,
                        const Measures& measures) {
  const std::vector<NodeCaption>& nodes = captions.nodes;
  Canvas canvas(measures);
  Numbers tops{canvas.draw_title(captions.title)};
  std::vector<Box> boxes;
  for (const NodeCaption& node : nodes) {
    boxes.push_back(canvas.add_box(wrapped(node.words, line_length),
                                   wrapped(node.summary, line_length + 2),
                                   captions.bars_are_shares));
  }
  const auto [shifts, outline] = pack(nodes, boxes);

  std::vector<size_t> depths(nodes.size());
  Numbers heights(outline.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (i > 0) depths[i] = depths[nodes[i].parent] + 1;
    heights[depths[i]] = std::max(heights[depths[i]], boxes[i].height);
  }
  for (const double height : heights) tops.push_back(tops.back() + height + kEdgeHeight);
  double left = 0, right = 0;
  for (const auto& [from, to] : outline) left = std::min(left, from), right = std::max(right, to);

  for (size_t i = 0; i < nodes.size(); ++i) {
    Box& box = boxes[i];
    const Box& above = boxes[nodes[i].parent];
    box.left = (i == 0 ? kMargin - left : above.centre() + shifts[i]) - box.width / 2;
    box.top = tops[depths[i]];
    canvas.draw_box(box, nodes[i], i == 0, /*is_centred=*/true);
    if (i == 0) continue;
    const double bend = box.top - kEdgeHeight / 2;
    canvas.line(above.centre(), above.bottom(), above.centre(), bend);
    canvas.line(above.centre(), bend, box.centre(), bend);
    canvas.line(box.centre(), bend, box.centre(), box.top);
  }
  return canvas.finish(captions.legend, kMargin + right - left,
                       tops.back() - kEdgeHeight + kRowGap);
}

}  // namespace vectorforge
