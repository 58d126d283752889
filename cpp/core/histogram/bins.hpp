// The binned features that histogram boosting searches.
#pragma once

#include "../data/training_set.hpp"
#include "bin_filler.hpp"
#include "gradients.hpp"
#include "scratch.hpp"

namespace vectorforge {

inline constexpr size_t kMaxBins = 255;

// A node's GradientSum for every bin of every feature, end to end.
struct Histogram {
  Buffer<GradientSum> sums;
  // For a sparse table, a bit for each bin that has rows. The bins of zeros are left empty, and the
  // whole is all zero whenever it is not in use.
  std::vector<u64> occupied;
  std::vector<u32> stored_rows;  // for each feature, the rows outside its bin of zeros
  // The sums of the features with many categories, if the node has them. See category_sums.hpp.
  Buffer<CategorySum> categories;
  bool has_categories = false;
};

// Each of these has an element for every bin of a numeric feature, bin 0 included.
struct BinEdges {
  // The threshold between two bins, of a node that has no rows in the bins between them. It never
  // falls inside a bin, so a row's bin is enough to find its leaf.
  double threshold(size_t below, size_t above) const;
  size_t first_bin_above(double threshold) const;

  Numbers lowest, highest;  // the range of the values in each bin, in rows of positive weight
  bool are_levels = false;  // whether the values are positions among an ordered column's levels
};

// The edges of the bins that have these ranges.
BinEdges edges_of(const std::vector<ValueRange>& bins);

// A column that a cluster has binned before the fit, and whose values it has not kept.
struct BinnedColumn {
  size_t count = 0;      // of bins; it is 0 if the table has the column itself
  std::vector<u8> bins;  // padded as BinnedTable::column says
  BinEdges edges;
};

// A table with at most 255 bins of adjacent values in each feature, and bin 0 for missing values.
// Each bin holds about the same number of positive-weight rows, and equal values always share a
// bin. dense_bins.cpp and sparse_bins.cpp lay out the rows.
class BinnedTable {
 public:
  virtual ~BinnedTable() = default;

  // The number of bins of a feature. It is 0 for a feature with many categories, which is searched
  // on its ranks instead.
  size_t bins(size_t feature) const { return offsets_[feature + 1] - offsets_[feature]; }
  size_t offset(size_t feature) const { return offsets_[feature]; }
  size_t histogram_size() const { return offsets_.back(); }
  // Each row's bin, or null for a feature of a sparse table that is mostly zeros. kSetRows bytes
  // past the last row may be read.
  const u8* column(size_t feature) const { return columns_[feature]; }
  bool has_missing(size_t feature) const { return has_missing_[feature]; }  // if it has bins
  bool is_sparse() const { return !zero_bins_.empty(); }
  size_t zero_bin(size_t feature) const { return zero_bins_[feature]; }

  double threshold(size_t feature, size_t bin_below, size_t bin_above) const;
  const BinEdges& edges(size_t feature) const { return edges_[feature]; }

  // Writes the bin of each of the rows, which must be ascending if the table is sparse.
  virtual void read(size_t feature, Span<const u32> rows, u32* out) const;

  // The bins of some consecutive rows, which are in `spare` if the feature has no column.
  virtual const u8* stretch(size_t feature, RowRange range, u8* /*spare*/) const {
    return column(feature) + range.begin;
  }

  // Fills a histogram of some rows, and subtracts it from `subtract_from` unless that is null.
  // `spare` is memory for the sums of other threads.
  virtual void sum_rows(Span<const u32> rows, const Gradients& gradients, Histogram& histogram,
                        Histogram* subtract_from, Buffer<GradientSum>& spare,
                        Worker& worker) const = 0;
  // How many additions that takes for each row of a dense table.
  virtual size_t additions_per_row() const { return columns_.size(); }
  // Called when a histogram goes out of use.
  virtual void release(Histogram&) const {}

 protected:
  explicit BinnedTable(size_t features)
      : offsets_(features + 1), columns_(features), has_missing_(features), edges_(features) {}

  // Bins a numeric feature, given the number of rows of positive weight at each rank, and returns
  // the bin of each rank. `ranks` has those of the cells whose values value_at(i) gives.
  std::vector<u8> bin_numbers(size_t feature, const std::vector<u32>& counts, size_t max_bins,
                              Span<const u32> ranks, const std::function<double(size_t)>& value_at,
                              bool are_levels = false);
  // The column must outlive the table.
  void adopt(size_t feature, const BinnedColumn& column);
  void set_bins(size_t feature, size_t count) { offsets_[feature + 1] = count; }
  // Called once every feature has its bins.
  void place_features();

  std::vector<size_t> offsets_;
  std::vector<const u8*> columns_;
  std::vector<u8> zero_bins_, has_missing_;

  std::vector<BinEdges> edges_;
};

// `binned` is null unless a cluster has binned the columns.
std::unique_ptr<BinnedTable> bin_dense_table(const TrainingSet& data, const Weights& weights,
                                             size_t max_bins,
                                             const std::vector<BinnedColumn>* binned,
                                             ThreadPool& pool);
std::unique_ptr<BinnedTable> bin_sparse_table(const SparseMatrix& table, const Weights& weights,
                                              size_t max_bins, ThreadPool& pool);

}  // namespace vectorforge
