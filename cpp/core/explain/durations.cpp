#include "durations.hpp"

#include "rule_text.hpp"

namespace vectorforge {

namespace {

// Looking at only so many nodes keeps the time for a tree's rules linear in its size.
constexpr size_t kNodesNearRoot = 1023;

double usual_threshold(const FlatTree& tree, const FlatNode& split) {
  std::vector<size_t> queue{0};
  Numbers sizes;
  for (size_t k = 0; k < std::min(queue.size(), kNodesNearRoot); ++k) {
    const size_t i = queue[k];
    const FlatNode& node = tree.nodes[i];
    if (node.is_leaf()) continue;
    queue.insert(queue.end(), {i + 1, i + node.link});
    if (node.feature() == split.feature() && std::isfinite(node.value) && node.value != 0)
      sizes.push_back(std::fabs(node.value));
  }
  std::sort(sizes.begin(), sizes.end());
  return sizes.empty() ? split.value : sizes[sizes.size() / 2];
}

}  // namespace

TimeUnit unit_for(double seconds) {
  for (const TimeUnit unit : {TimeUnit{"day", 86400}, {"hour", 3600}, {"minute", 60}}) {
    if (std::fabs(seconds) >= unit.seconds) return unit;
  }
  return {"second", 1};
}

std::string duration_threshold(const FlatTree& tree, const FlatNode& split, int digits) {
  const TimeUnit unit = unit_for(usual_threshold(tree, split));
  const std::string number = rounded(split.value / unit.seconds, digits);
  return number + " " + unit.name + (number == "1" || number == "-1" ? "" : "s");
}

}  // namespace vectorforge
