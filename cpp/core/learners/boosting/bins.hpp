// The binned features that histogram boosting searches.
#pragma once

#include "../../data/training_set.hpp"
#include "gradients.hpp"

namespace vectorforge {

inline constexpr size_t kMaxBins = 255;

// A table with at most 255 bins of adjacent values in each feature, and bin 0 for missing values.
// A histogram is the GradientSum of every bin of every feature, end to end.
class BinnedTable {
 public:
  // Each bin holds about the same number of positive-weight rows, and equal values always share a
  // bin.
  BinnedTable(const TrainingSet& data, const Weights& weights, size_t max_bins, ThreadPool& pool);

  // The number of bins of a feature. It is 0 for a feature with many categories, which is searched
  // on its ranks instead.
  size_t bins(size_t feature) const { return features_[feature].count; }
  size_t offset(size_t feature) const { return features_[feature].offset; }
  size_t histogram_size() const { return histogram_size_; }
  const u8* column(size_t feature) const { return columns_.data() + feature * rows_; }
  double threshold(size_t feature, size_t bin_below, size_t bin_above) const;
  // For a numeric feature, the first bin with a value above the threshold, in any row of the table.
  // `is_mixed` says whether that bin also has values at or below the threshold.
  size_t first_bin_above(size_t feature, double threshold, bool& is_mixed) const;

  // Fills a histogram of some rows, and subtracts it from `subtract_from` unless that is null.
  void sum_rows(Span<const u32> rows, const GradientSum* sums, GradientSum* histogram,
                GradientSum* subtract_from, Worker& worker) const;

 private:
  struct Bins {
    size_t count = 0, offset = 0;
    Numbers lowest, highest;  // the range of the values in each bin, in rows of positive weight
    Numbers reach;            // the highest value in each bin, in any row
  };

  Bins bin_feature(const TrainingSet& data, size_t feature, Span<const u32> rows, size_t max_bins);

  size_t rows_, histogram_size_ = 0;
  std::vector<Bins> features_;
  // The bin indices are stored twice: by column for partitioning rows, and by blocks of features
  // for building histograms, with eight bytes for each row of a block.
  Buffer<u8> columns_, blocks_;
  std::vector<size_t> block_starts_;
};

}  // namespace vectorforge
