// The rows of one subproblem in the search for an optimal tree.
#pragma once

#include "../splitter.hpp"

namespace vectorforge {

// Some rows in the order of each column that varies among them, with their terms of the loss.
class SortedRows {
 public:
  struct Column {
    u32 feature;
    bool is_categorical;
    size_t values;  // the distinct ones, with missing values as one
  };

  // A node's rows. Their criterion must have a plain loss.
  SortedRows(const BuildContext& context, Span<const u32> rows, Worker& worker);
  // The rows of `all` whose element of `members` has that bit.
  SortedRows(const SortedRows& all, const u32* members, size_t bit);

  size_t size() const { return size_; }
  const std::vector<Column>& columns() const { return columns_; }
  // keyed(rank, row), ascending, and then a sentinel.
  const u64* items(size_t column) const { return items_.data() + column * (size_ + 1); }
  double weight(u32 row) const { return weights_[row]; }

  // What Kernels::fit_stumps takes. Its losses are the tree's stored ones, times `loss_scale`.
  StumpRows for_kernel(const u32* members, size_t subsets, size_t min_rows) const;
  std::vector<StumpColumn> kernel_columns() const;
  double loss_scale() const { return loss_scale_; }
  // Losses that differ by less may differ only by rounding.
  double tolerance() const { return tolerance_; }

 private:
  void load_terms(const BuildContext& context, Span<const u32> rows);
  // Keeps the items that have just been written for a column, if it has more than one value.
  void keep_if_varied(Column column);

  size_t size_ = 0;
  std::vector<Column> columns_;
  Buffer<u64> items_;
  Merit merit_ = Merit::squared_mean;
  size_t sums_ = 0, stride_ = 0;
  bool is_narrow_ = false;
  Numbers terms_, weights_;
  std::vector<u32> labels_;
  double loss_scale_ = 1, tolerance_ = 0;
};

}  // namespace vectorforge
