// Small trees, compiled for predicting many rows.
//
// Each cell of a block of rows becomes a byte: its rank among the thresholds of its feature, or a
// bit for each of several splits on categories. Vector instructions then test every split of a tree
// on 16 or 32 rows at a time, which is several times faster than following each row's path.
#pragma once

#include "../tree/flat_tree.hpp"
#include "../tree/grid.hpp"

namespace vectorforge {

class ByteTrees {
 public:
  // Nothing if a tree is too large, or if there are too few rows to repay compiling.
  static std::optional<ByteTrees> compile(Span<const FlatTree> trees, size_t features, size_t rows);

  // Turns up to kByteRows rows into planes, each of which is a byte for each row.
  const u8* encode(const Grid& grid, size_t count, Buffer<u8>& planes) const;

  // Writes the number of each row's leaf, counting a tree's leaves from the left.
  void find_leaves(size_t tree, const u8* planes, u8* leaves) const {
    const Tree& own = trees_[tree];
    kernels_->descend({tests_.data() + own.first_test, own.tests}, own.has_masks, planes, leaves);
  }
  // The nodes and the values of a tree's leaves, indexed by the numbers from find_leaves.
  const u32* nodes(size_t tree) const { return nodes_.data() + trees_[tree].first_test + tree; }
  const double* values(size_t tree) const {
    return values_.data() + trees_[tree].first_test + tree;
  }

 private:
  struct Tree {
    size_t first_test, tests;
    bool has_masks;
  };
  // A plane of a feature's ranks, counted from `first`. A byte holds few ranks, and missing values
  // take the lowest or the highest, so one feature may need several planes.
  struct RankPlane {
    u32 plane, first;
    bool missing_right;
  };
  // The side of each level at up to seven splits. Entry 0 is for missing values, 1 for unseen ones.
  struct LookupPlane {
    u32 plane, splits;
    std::vector<u8> sides;
  };
  struct Feature {
    size_t levels = 0;   // of categories; any code from the last on goes the same way
    Numbers thresholds;  // ascending, and then infinities for the search to run into
    // A value's rank is at least the start of its cell in an even grid, and under 2^steps more.
    double low = 0, scale = 0;
    std::vector<u32> starts;
    int steps = 0;
    std::vector<RankPlane> rank_planes;
    std::vector<LookupPlane> lookup_planes;

    size_t cell_of(double value) const;
    void index_thresholds();
  };

  ByteTest number_test(const FlatNode& node);
  ByteTest level_test(const FlatTree& tree, const FlatNode& node);
  void add_tree(const FlatTree& tree);
  void encode_numbers(const Feature& feature, const double* values, u8* planes) const;
  void encode_levels(const Feature& feature, const double* codes, u8* planes) const;

  const Kernels* kernels_ = nullptr;
  std::vector<Feature> features_;
  std::vector<Tree> trees_;
  std::vector<ByteTest> tests_;
  std::vector<u32> nodes_;
  Numbers values_;
  u32 planes_ = 0;
};

}  // namespace vectorforge
