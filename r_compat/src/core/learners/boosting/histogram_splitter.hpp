// The splitter that grows a boosted tree on histograms of binned features.
#pragma once

#include "bins.hpp"
#include "gradient_splitter.hpp"

namespace vectorforge {

// Recycles histograms. One may be taken on one thread, and given back on another.
class HistogramPool {
 public:
  Histogram* take();
  void give_back(Histogram* histogram);
  size_t in_use();

 private:
  std::mutex mutex_;
  std::deque<Histogram> all_;
  std::vector<Histogram*> free_;
};

std::unique_ptr<Splitter> make_histogram_splitter(const BoostingSettings& settings,
                                                  BoostedTree& tree, const BinnedTable& bins,
                                                  HistogramPool& histograms);

}  // namespace vectorforge
