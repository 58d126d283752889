// A copy of some rows, column by column, that gives the side of every row at any split.
#pragma once

#include "../support/thread_pool.hpp"
#include "../tree/flat_tree.hpp"
#include "../tree/grid.hpp"

namespace vectorforge {

// A set of its rows is `words()` words, with a bit for each row. The spare bits mean nothing.
// Any number of threads may read it.
class ShapColumns {
 public:
  // Copies the `used` features, which are ascending, of `count` rows from `first` on.
  ShapColumns(const GridReader& reader, size_t first, size_t count, const std::vector<u32>& used,
              Worker& worker);

  size_t rows() const { return rows_; }
  size_t words() const { return words_; }
  double cell(size_t row, size_t feature) const {
    return cells_[places_[feature] * words_ + row / 64].values[row % 64];
  }

  // Writes the set of the rows for which test(row) is true.
  template <class Test>
  void select(u64* set, Test test) const {
    for (size_t w = 0; w < words_; ++w) {
      u64 bits = 0;
      for (size_t r = 64 * w, end = std::min(rows_, r + 64); r < end; ++r)
        bits |= u64{test(r)} << r % 64;
      set[w] = bits;
    }
  }
  // Writes the set of the rows that go right at a split, whether or not they get there.
  void find_right(const FlatTree& tree, const FlatNode& node, u64* set) const;

 private:
  const Kernels& kernels_ = choose_kernels();
  const size_t rows_, words_;
  std::vector<u32> places_;    // by feature, its position among the used ones
  Buffer<NumberCells> cells_;  // by that position, and then by word
};

}  // namespace vectorforge
