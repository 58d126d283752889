// The columns and the splits of an imported model. import.hpp describes the arrays.
#pragma once

#include "../tree/flat_tree.hpp"
#include "thresholds.hpp"

namespace vectorforge {

[[noreturn]] void refuse_import(const std::string& reason);

// One array of an import, whose elements are checked as they are read.
class ForeignArray {
 public:
  ForeignArray(const Record& arrays, const std::string& name) : values_(arrays.numbers_in(name)) {}

  size_t size() const { return values_.size(); }
  double operator[](size_t i) const;
  double or_zero(size_t i) const { return size() ? (*this)[i] : 0; }
  // A whole number below `bound`.
  u32 index(size_t i, size_t bound) const;

 private:
  const Numbers& values_;
};

struct ForeignColumns {
  explicit ForeignColumns(const Record& arrays);

  // An empty label is a missing value to us, and so has no position.
  static constexpr u32 kBlank = ~u32{0};

  Schema schema;
  std::vector<std::vector<u32>> positions;  // for each column, our position of each of its codes
};

// The splits of the section "nodes." or "surrogates.".
class ForeignSplits {
 public:
  ForeignSplits(const Record& arrays, const std::string& section, const ForeignColumns& columns);

  // The test of a node. It lasts until the next call.
  Rule rule(size_t node, bool has_surrogates);
  // The test of a surrogate, without its scores.
  Surrogate surrogate(size_t index);

 private:
  double threshold(size_t i, u32 column) const;
  // Reads the listed labels into `sides_`, and returns the side of the blank one if it is listed.
  std::optional<bool> read_sides(size_t i, u32 column);
  void check_blank(u32 column, bool agrees) const;

  const ForeignColumns& columns_;
  const Comparison comparison_;
  const ForeignArray column_, threshold_, missing_left_, lefts_, rights_, others_left_,
      unseen_left_, levels_;
  std::vector<size_t> starts_{0};  // of each split's labels
  std::vector<u32> sides_[2];
  Subset subset_;
};

}  // namespace vectorforge
