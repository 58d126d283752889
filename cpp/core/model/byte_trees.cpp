#include "byte_trees.hpp"

namespace vectorforge {

namespace {

constexpr size_t kMostLeaves = 256, kMostPlanes = 16384;
constexpr u32 kRanksInPlane = 255;
constexpr u32 kSplitsInPlane = 7;  // The eighth bit is the sign, and comparisons are signed.

// How many category codes a lookup for this split needs. All codes from the last on go one way.
size_t levels_of(const FlatTree& tree, const FlatNode& node) {
  if (node.has(FlatNode::by_order))
    return node.value == kInfinity ? 1
                                   : static_cast<size_t>(std::clamp(node.value + 2, 1.0, 0x1p40));
  size_t levels = 1;
  for (const Span<const u32> side : {tree.subset(node).left, tree.subset(node).right})
    levels = std::max<size_t>(levels, side.size ? side[side.size - 1] + 2 : 0);
  return levels;
}

}  // namespace

std::optional<ByteTrees> ByteTrees::compile(Span<const FlatTree> trees, size_t features,
                                            size_t rows) {
  // Rough costs in nanoseconds: of compiling, of a row as bytes, and of a row along its paths.
  double once = 0, in_bytes = 0, by_path = 0;
  const auto costs_more = [&] {
    return once + in_bytes * static_cast<double>(rows) > by_path * static_cast<double>(rows);
  };
  for (const FlatTree& tree : trees) {
    if (rows < kByteRows || tree.leaf_count() > kMostLeaves) return std::nullopt;
    const auto splits = static_cast<double>(tree.leaf_count());
    once += 100 * splits + static_cast<double>(tree.codes.size());
    in_bytes += 0.5 + 0.02 * splits + 0.05 * static_cast<double>(tree.subsets.size());
    by_path +=
        1 + static_cast<double>(std::min<size_t>(tree.depth, 10)) * (tree.has_levels ? 4 : 1);
  }
  if (costs_more()) return std::nullopt;

  ByteTrees compiled;
  compiled.kernels_ = &choose_kernels();
  compiled.features_.resize(features);
  for (const FlatTree& tree : trees) {
    for (const FlatNode& node : tree.nodes) {
      if (node.is_leaf()) continue;
      Feature& feature = compiled.features_[node.feature()];
      in_bytes += feature.levels == 0 && feature.thresholds.empty() ? 4 : 0;
      if (!node.is_by_level()) {
        feature.thresholds.push_back(node.value);
        continue;
      }
      feature.levels = std::max(feature.levels, levels_of(tree, node));
      once += static_cast<double>(feature.levels) * (node.has(FlatNode::by_order) ? 2 : 0.1);
    }
  }
  if (costs_more()) return std::nullopt;
  for (Feature& feature : compiled.features_) feature.index_thresholds();
  for (const FlatTree& tree : trees) {
    compiled.add_tree(tree);
    if (compiled.planes_ > kMostPlanes) return std::nullopt;
  }
  return compiled;
}

// A value's cell in the even grid. A larger value never has an earlier cell, and NaN has the first.
inline size_t ByteTrees::Feature::cell_of(double value) const {
  const double place = (value - low) * scale, last = static_cast<double>(starts.size() - 2);
  return static_cast<size_t>(static_cast<i64>(std::min(last, std::max(0.0, place))));
}

void ByteTrees::Feature::index_thresholds() {
  if (thresholds.empty()) return;
  std::sort(thresholds.begin(), thresholds.end());
  thresholds.erase(std::unique(thresholds.begin(), thresholds.end()), thresholds.end());
  starts.assign(4 * thresholds.size() + 2, 0);
  const double high = thresholds[thresholds.size() -
                                 (thresholds.size() > 1 && std::isinf(thresholds.back()) ? 2 : 1)];
  low = thresholds.front(), scale = static_cast<double>(starts.size() - 2) / (high - low);
  if (!std::isfinite(scale) || scale == 0) scale = 0, low = 0;
  for (const double threshold : thresholds) ++starts[cell_of(threshold) + 1];
  steps = bit_width(*std::max_element(starts.begin(), starts.end()));
  for (size_t cell = 1; cell < starts.size(); ++cell) starts[cell] += starts[cell - 1];
  thresholds.resize(thresholds.size() + (size_t{1} << steps), kInfinity);
}

ByteTest ByteTrees::number_test(const FlatNode& node) {
  Feature& feature = features_[node.feature()];
  const Numbers& thresholds = feature.thresholds;
  const auto rank = static_cast<u32>(
      std::lower_bound(thresholds.begin(), thresholds.end(), node.value) - thresholds.begin());
  const RankPlane wanted{planes_, rank - rank % kRanksInPlane, node.has(FlatNode::missing_right)};
  auto found = std::find_if(
      feature.rank_planes.begin(), feature.rank_planes.end(), [&](const RankPlane& plane) {
        return plane.first == wanted.first && plane.missing_right == wanted.missing_right;
      });
  if (found == feature.rank_planes.end())
    found = feature.rank_planes.insert(found, wanted), ++planes_;
  return {found->plane * u32{kByteRows}, 0xff, static_cast<u8>((rank - wanted.first) ^ 0x80), 0, 0};
}

ByteTest ByteTrees::level_test(const FlatTree& tree, const FlatNode& node) {
  Feature& feature = features_[node.feature()];
  std::vector<LookupPlane>& planes = feature.lookup_planes;
  if (planes.empty() || planes.back().splits == kSplitsInPlane)
    planes.push_back({planes_++, 0, std::vector<u8>(feature.levels + 2)});
  const u8 bit = static_cast<u8>(1 << planes.back().splits++);
  std::vector<u8>& sides = planes.back().sides;
  const bool heavier = node.has(FlatNode::right_is_heavier);
  if (node.has(FlatNode::missing_right)) sides[0] |= bit;
  if (node.has(FlatNode::by_order)) {
    for (size_t entry = 1; entry < sides.size(); ++entry) {
      if (tree.goes_right(node, static_cast<double>(entry) - 2)) sides[entry] |= bit;
    }
  } else {
    for (size_t entry = 1; heavier && entry < sides.size(); ++entry) sides[entry] |= bit;
    for (const u32 code : heavier ? tree.subset(node).left : tree.subset(node).right)
      sides[code + 2] ^= bit;
  }
  return {planes.back().plane * u32{kByteRows}, bit, 0, 0, 0};
}

void ByteTrees::add_tree(const FlatTree& tree) {
  trees_.push_back({tests_.size(), tree.leaf_count() - 1, tree.has_levels});
  u32 leaves = 0;
  for (u32 i = 0; i < tree.nodes.size(); ++i) {
    const FlatNode& node = tree.nodes[i];
    if (node.is_leaf()) {
      nodes_.push_back(i), values_.push_back(node.value), ++leaves;
      continue;
    }
    ByteTest test = node.is_by_level() ? level_test(tree, node) : number_test(node);
    test.first_leaf = static_cast<u8>(leaves), test.left_leaves = static_cast<u8>(node.link / 2);
    tests_.push_back(test);
  }
}

void ByteTrees::encode_numbers(const Feature& feature, const double* values, u8* planes) const {
  // A rank is the number of thresholds below the value.
  i32 ranks[kByteRows];
  for (size_t i = 0; i < kByteRows; ++i)
    ranks[i] = static_cast<i32>(feature.starts[feature.cell_of(values[i])]);
  for (int step = feature.steps; step-- > 0;) {
    const double* probes = feature.thresholds.data() + (size_t{1} << step) - 1;
    for (size_t i = 0; i < kByteRows; ++i) ranks[i] += i32{values[i] > probes[ranks[i]]} << step;
  }
  u8 missing[kByteRows];
  for (size_t i = 0; i < kByteRows; ++i) missing[i] = std::isnan(values[i]) ? 0xff : 0;
  for (const RankPlane& plane : feature.rank_planes) {
    u8* out = planes + plane.plane * kByteRows;
    const i32 first = static_cast<i32>(plane.first);
    const u8 if_missing = plane.missing_right ? 0xff : 0;
    // A missing value has rank 0 so far.
    for (size_t i = 0; i < kByteRows; ++i)
      out[i] = static_cast<u8>((std::clamp(ranks[i] - first, 0, 255) | (missing[i] & if_missing)) ^
                               0x80);
  }
}

void ByteTrees::encode_levels(const Feature& feature, const double* codes, u8* planes) const {
  u32 entries[kByteRows];
  const double last = static_cast<double>(feature.levels + 1);
  for (size_t i = 0; i < kByteRows; ++i)
    entries[i] = std::isnan(codes[i]) ? 0 : static_cast<u32>(std::clamp(codes[i] + 2, 1.0, last));
  for (const LookupPlane& plane : feature.lookup_planes) {
    u8* out = planes + plane.plane * kByteRows;
    const u8* sides = plane.sides.data();
#pragma GCC unroll 8
    for (size_t i = 0; i < kByteRows; ++i) out[i] = sides[entries[i]];
  }
}

const u8* ByteTrees::encode(const Grid& grid, size_t count, Buffer<u8>& planes) const {
  u8* out = planes.reserve(planes_ * kByteRows);
  double values[kByteRows] = {};
  for (size_t j = 0; j < features_.size(); ++j) {
    const Feature& feature = features_[j];
    if (feature.levels == 0 && feature.thresholds.empty()) continue;
    for (size_t i = 0; i < count; ++i) values[i] = grid.at(grid.row(i), j);
    feature.levels ? encode_levels(feature, values, out) : encode_numbers(feature, values, out);
  }
  return out;
}

}  // namespace vectorforge
