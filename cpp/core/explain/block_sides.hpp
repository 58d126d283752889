// The side that each row of a small block takes at every split of a tree, whether or not it gets
// there.
#pragma once

#include "../tree/flat_tree.hpp"
#include "../tree/grid.hpp"

namespace vectorforge {

// The splits of some trees, sorted once into those on numbers and those on categories.
class ListedSplits {
 public:
  ListedSplits(Span<const FlatTree> trees, size_t features);

 private:
  friend class BlockSides;
  struct LevelTest {
    u32 node, column;
  };
  struct Tree {
    std::vector<NumberTest> numbers;
    std::vector<LevelTest> levels;
  };

  Span<const FlatTree> trees_;
  std::vector<Tree> tests_;
  std::vector<u32> number_features_, level_features_;  // by a test's column
};

class BlockSides {
 public:
  explicit BlockSides(const ListedSplits& splits) : splits_(splits) {}

  // Moves to the grid's first `count` rows, which are at most kShapRows.
  void start(const Grid& grid, size_t count);
  // By node, a bit for each row that goes right. The elements of leaves are not set.
  const u64* find(size_t tree, const Kernels& kernels);

 private:
  struct Level {
    double code;
    u64 rows;
  };

  const ListedSplits& splits_;
  Grid grid_{};
  size_t count_ = 0;
  Buffer<NumberCells> numbers_;
  std::vector<std::vector<Level>> levels_;  // those that the rows have, by column
  Buffer<u64> sides_;
};

}  // namespace vectorforge
