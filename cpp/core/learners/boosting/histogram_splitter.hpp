// The splitter that grows a boosted tree on histograms of binned features.
#pragma once

#include "bins.hpp"
#include "gradient_splitter.hpp"

namespace vectorforge {

// A GradientSum for every bin of every feature, laid out as BinnedTable says.
struct Histogram {
  Buffer<GradientSum> sums;
};

// Recycles histograms. One may be taken on one thread, and given back on another.
class HistogramPool {
 public:
  explicit HistogramPool(size_t bins) : bins_(bins) {}

  Histogram* take();
  void give_back(Histogram* histogram);

 private:
  const size_t bins_;
  std::mutex mutex_;
  std::deque<Histogram> all_;
  std::vector<Histogram*> free_;
};

std::unique_ptr<Splitter> make_histogram_splitter(const BoostingSettings& settings,
                                                  const BoostedTree& tree, const BinnedTable& bins,
                                                  HistogramPool& histograms);

}  // namespace vectorforge
