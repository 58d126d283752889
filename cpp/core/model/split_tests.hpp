// The distinct tests that a model's splits make, applied to a block of rows all at once.
#pragma once

#include "../data/limits.hpp"
#include "../tree/flat_tree.hpp"
#include "../tree/grid.hpp"

#include <optional>

namespace vectorforge {

// Thousands of trees repeat a few hundred tests of each feature. Each test has a position, at which
// `apply` writes the set of rows that it sends right.
class SplitTests {
 public:
  // This position is no test's. Its set must be empty.
  static constexpr u32 kNoTest = 0;

  // Appends the position of each split's test, tree after tree in preorder. Returns nothing if the
  // tests would take too much memory.
  static std::optional<SplitTests> collect(Span<const FlatTree> trees, std::vector<u32>& positions);

  // The tests of one feature have consecutive positions.
  struct Group {
    u32 feature;
    size_t first = 0, size = 0;

    // For thresholds, in ascending order.
    Limits thresholds{};
    std::vector<u8> flags{};  // of their nodes
    // For subsets. Each 64 tests have a word for a missing label, one for any label that no test
    // lists, and one for each level.
    size_t entries = 0;
    std::vector<u64> sides{};
  };

  const std::vector<Group>& groups() const { return groups_; }
  size_t size() const { return size_; }

  // Applies a group's tests to `count` rows from `first` on, which are at most kSetRows.
  void apply(const Group& group, const GridReader& reader, size_t first, size_t count,
             const Kernels& kernels, RowSet* sets) const;

 private:
  std::vector<Group> groups_;
  size_t size_ = 1;
};

}  // namespace vectorforge
