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

// What the splitters of a binned table have in common, whether it is whole or one shard.
class BinnedSplitter : public GradientSplitter {
 public:
  BinnedSplitter(const BoostingSettings& settings, BoostedTree& tree, const BinnedTable& bins,
                 HistogramPool& histograms)
      : GradientSplitter(settings, tree), bins_(bins), histograms_(histograms) {}

  void read_ranks(const BuildContext& context, size_t feature, Span<const u32> rows,
                  u32* out) const final {
    if (bins_.bins(feature) == 0) return Splitter::read_ranks(context, feature, rows, out);
    bins_.read(feature, rows, out);
  }

  void finish_tree(const BuildContext& context, Node& root, Worker& worker) override;

 protected:
  Histogram*& histogram_of(const IndexView& view) const { return node_of(view).histogram; }
  // How many of a node's rows are in that bin of its histogram. A feature of many categories has no
  // bins, and `bin` is then a category's rank.
  size_t rows_at(const BuildContext& context, const IndexView& view, size_t feature,
                 size_t bin) const;
  size_t rows_on_left(const BuildContext& context, const IndexView& view, const Split& split) const;

  const BinnedTable& bins_;
  HistogramPool& histograms_;
  Buffer<GradientSum> spare_;  // for BinnedTable::sum_rows
};

std::unique_ptr<Splitter> make_histogram_splitter(const BoostingSettings& settings,
                                                  BoostedTree& tree, const BinnedTable& bins,
                                                  HistogramPool& histograms);

}  // namespace vectorforge
