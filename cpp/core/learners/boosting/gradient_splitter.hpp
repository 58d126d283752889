// The splitters that grow a boosted tree on the ordinary builder.
#pragma once

#include "bins.hpp"

namespace vectorforge {

// Histograms that are not in use. A node's may be filled on one thread and given back on another.
class HistogramPool {
 public:
  explicit HistogramPool(size_t size) : size_(size) {}

  Sums* take();
  void give_back(Sums* histogram);

 private:
  const size_t size_;
  std::mutex mutex_;
  std::deque<Buffer<Sums>> all_;
  std::vector<Sums*> free_;
};

// What a boosted tree is grown on, besides rows and their weights.
struct Step : Sample {
  Gradients gradients;
  const ScoredRows* scored = nullptr;
  double* scores = nullptr;  // of this output, if each leaf is to add its value to its rows'
};

// BuildContext::sample must be a Step. Without `bins` the search is exact.
std::unique_ptr<Splitter> make_step_splitter(const Objective& objective, const StepRules& rules,
                                             const BinnedTable* bins, HistogramPool& histograms);

}  // namespace vectorforge
