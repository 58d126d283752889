#include "block_sides.hpp"

namespace vectorforge {

ListedSplits::ListedSplits(Span<const FlatTree> trees, size_t features)
    : trees_(trees), tests_(trees.size) {
  std::vector<u32> column_after(features);  // 1 plus a feature's column, or 0
  for (size_t t = 0; t < trees.size; ++t) {
    tests_[t].numbers.reserve(trees[t].leaf_count());
    for (u32 i = 0; i < trees[t].nodes.size(); ++i) {
      const FlatNode& node = trees[t].nodes[i];
      if (node.is_leaf()) continue;
      std::vector<u32>& listed = node.is_by_level() ? level_features_ : number_features_;
      u32& after = column_after[node.feature()];
      if (after == 0) listed.push_back(node.feature()), after = static_cast<u32>(listed.size());
      node.is_by_level() ? tests_[t].levels.push_back({i, after - 1})
                         : tests_[t].numbers.push_back({node.value, after - 1, i & 0x7fffffff,
                                                        node.has(FlatNode::missing_right)});
    }
  }
}

void BlockSides::start(const Grid& grid, size_t count) {
  grid_ = grid, count_ = count;
  NumberCells* cells = numbers_.reserve(splits_.number_features_.size());
  for (const u32 feature : splits_.number_features_) {
    NumberCells& own = *cells++ = {};
    for (size_t r = 0; r < count; ++r)
      own.missing |= u64{std::isnan(own.values[r] = grid.at(grid.row(r), feature))} << r;
  }
  levels_.resize(splits_.level_features_.size());
  for (size_t k = 0; k < levels_.size(); ++k) {
    std::vector<Level>& own = levels_[k];
    own.clear();
    for (size_t r = 0; r < count; ++r) {
      const double code = grid.at(grid.row(r), splits_.level_features_[k]);
      const auto found = std::find_if(own.begin(), own.end(), [&](const Level& level) {
        return bit_cast<u64>(level.code) == bit_cast<u64>(code);
      });
      (found == own.end() ? own.emplace_back(Level{code, 0}) : *found).rows |= u64{1} << r;
    }
  }
}

const u64* BlockSides::find(size_t t, const Kernels& kernels) {
  const FlatTree& tree = splits_.trees_[t];
  const auto& [numbers, levels] = splits_.tests_[t];
  u64* sides = sides_.reserve(tree.nodes.size());
  kernels.divide({numbers.data(), numbers.size()}, numbers_.data(), sides);
  for (const auto& [node, column] : levels) {
    u64 right = 0;
    for (const auto& [code, rows] : levels_[column])
      right |= rows * tree.goes_right(tree.nodes[node], code);
    sides[node] = right;
  }
  for (size_t i = 0; i < tree.surrogates.size(); ++i) {
    for (size_t r = 0; !tree.surrogates[i].empty() && r < count_; ++r) {
      const auto cell = [&](u32 feature) { return grid_.at(grid_.row(r), feature); };
      sides[i] = (sides[i] & ~(u64{1} << r)) | u64{tree.row_goes_right(tree.nodes[i], cell)} << r;
    }
  }
  return sides;
}

}  // namespace vectorforge
