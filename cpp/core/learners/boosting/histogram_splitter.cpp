#include "histogram_splitter.hpp"

#include "bin_search.hpp"

namespace vectorforge {

namespace {

// The histograms of the leaves that wait in a best-first tree take at most this much memory, or
// else four bytes for each cell of the table if that is more.
constexpr size_t kWaitingHistogramBytes = size_t{32} << 20;

// A large node has a histogram of all features. Only the smaller child's is summed from its rows,
// and subtracting it from the parent's leaves that of the larger child. A node with few rows, or
// one that draws few features, has none: the search sums its rows one feature at a time. Both ways
// give the same integers.
class HistogramSplitter : public GradientSplitter {
 public:
  HistogramSplitter(const BoostingSettings& settings, const BoostedTree& tree,
                    const BinnedTable& bins, HistogramPool& histograms)
      : GradientSplitter(settings, tree), bins_(bins), histograms_(histograms) {}

  bool best_split(const BuildContext& context, IndexView& view, Worker& worker, Arena& arena,
                  Split& split) override {
    if (!view.histogram && deserves_histogram(context, view)) fill_histogram(view, nullptr, worker);
    const GradientSum* sums = view.histogram ? view.histogram->sums.data() : nullptr;
    GradientSum total{};
    GradientSum* own = sums ? nullptr : own_rows_.reserve(view.rows.size);
    const GradientSum* all = tree_.gradients.rows();
    for (size_t i = 0; own && i < view.rows.size; ++i) total += own[i] = all[view.rows[i]];
    for (size_t bin = 0; sums && bin < std::max<size_t>(1, bins_.bins(0)); ++bin)
      total += sums[bin];
    const BinnedScorer scorer{make_scorer(view, total), bins_, sums, own, settings_.cuts};
    if (!search(scorer, search_bins, context, view, worker, arena, split)) return false;
    if (view.histogram && !keeps_histogram(context, view))
      histograms_.give_back(std::exchange(view.histogram, nullptr));
    return true;
  }

  void read_ranks(const BuildContext& context, size_t feature, Span<const u32> rows,
                  u32* out) const override {
    if (bins_.bins(feature) == 0) return Splitter::read_ranks(context, feature, rows, out);
    const u8* column = bins_.column(feature);
#pragma GCC unroll 4
    for (size_t i = 0; i < rows.size; ++i) out[i] = column[rows[i]];
  }

  void after_partition(const BuildContext& context, const IndexView& parent, const Split& split,
                       IndexView& left, IndexView& right, Worker& worker) override {
    GradientSplitter::after_partition(context, parent, split, left, right, worker);
    IndexView& smaller = left.rows.size <= right.rows.size ? left : right;
    IndexView& larger = &smaller == &left ? right : left;
    larger.histogram = parent.histogram;
    if (!larger.histogram || !context.options.may_split(larger.rows.size, larger.depth)) return;
    if (histogram_cost(context, smaller.rows.size) < direct_cost(context, parent.rows.size)) {
      fill_histogram(smaller, larger.histogram->sums.data(), worker);
    } else {
      histograms_.give_back(std::exchange(larger.histogram, nullptr));
    }
  }

  void fit_leaf(const BuildContext& context, const IndexView& view, Arena& arena,
                Node& leaf) override {
    if (view.histogram) histograms_.give_back(view.histogram);
    GradientSplitter::fit_leaf(context, view, arena, leaf);
  }

 private:
  // The costs of the two ways to sum a node, in units of one addition to a full histogram.
  size_t histogram_cost(const BuildContext& context, size_t rows) const {
    return rows * context.data.features() + 2 * bins_.histogram_size();
  }
  static size_t direct_cost(const BuildContext& context, size_t rows) {
    return 2 * rows * context.options.mtry;
  }

  // A histogram also saves work for the node's children, if they can be split.
  bool deserves_histogram(const BuildContext& context, const IndexView& view) const {
    const size_t rows = view.rows.size, levels = context.options.max_depth - view.depth;
    const size_t later = std::min<size_t>(levels - 1, 3);
    return histogram_cost(context, rows) + later * histogram_cost(context, rows / 3) <
           (1 + later) * direct_cost(context, rows);
  }

  // In best-first growth every leaf waits to be split. If only k histograms fit in the memory for
  // them, they go to the leaves with at least 1/k of the rows, which gain most from subtraction.
  // The children of the other leaves are both summed from their rows, which gives the same
  // integers.
  bool keeps_histogram(const BuildContext& context, const IndexView& view) const {
    const size_t leaves = context.options.max_leaf_nodes, rows = context.sample.rows.size();
    const size_t bytes = std::max(kWaitingHistogramBytes, 4 * rows * context.data.features());
    const size_t room = bytes / (sizeof(GradientSum) * std::max<size_t>(1, bins_.histogram_size()));
    return leaves == kUnlimited || leaves <= room || view.rows.size * room >= rows;
  }

  void fill_histogram(IndexView& view, GradientSum* subtract_from, Worker& worker) {
    view.histogram = histograms_.take();
    bins_.sum_rows(view.row_list(), tree_.gradients.rows(), view.histogram->sums.data(),
                   subtract_from, worker);
  }

  const BinnedTable& bins_;
  HistogramPool& histograms_;
  Buffer<GradientSum> own_rows_;
};

}  // namespace

Histogram* HistogramPool::take() {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (free_.empty()) free_.push_back(&all_.emplace_back());
  Histogram* histogram = free_.back();
  free_.pop_back();
  histogram->sums.reserve(bins_);
  return histogram;
}

void HistogramPool::give_back(Histogram* histogram) {
  const std::lock_guard<std::mutex> lock(mutex_);
  free_.push_back(histogram);
}

std::unique_ptr<Splitter> make_histogram_splitter(const BoostingSettings& settings,
                                                  const BoostedTree& tree, const BinnedTable& bins,
                                                  HistogramPool& histograms) {
  return std::make_unique<HistogramSplitter>(settings, tree, bins, histograms);
}

}  // namespace vectorforge
