#include "histogram_splitter.hpp"

#include "bin_search.hpp"
#include "leaves.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// The histograms of the leaves that wait in a best-first tree take at most this much memory, or
// else four bytes for each cell of the table if that is more.
constexpr size_t kWaitingHistogramBytes = size_t{32} << 20;

// A large node has a histogram of all features. Only the smaller child's is summed from its rows,
// and subtracting it from the parent's leaves that of the larger child. A node with few rows, or
// one that draws few features, has none: the search sums its rows one feature at a time. Both ways
// give the same integers. In a sparse table every node has a histogram.
class HistogramSplitter : public BinnedSplitter {
 public:
  using BinnedSplitter::BinnedSplitter;

  bool best_split(const BuildContext& context, IndexView& view, Worker& worker, Arena& arena,
                  Split& split) override {
    if (!histogram_of(view) && deserves_histogram(context, view))
      fill_histogram(context, view, nullptr, worker);
    GradientSum* own = histogram_of(view) ? nullptr : own_rows_.reserve(view.rows.size);
    const RowSums all = tree_.gradients.rows();
    for (size_t i = 0; own && i < view.rows.size; ++i) own[i] = all[view.rows[i]];
    if (view.depth == 0) set_total(view, root_total(view));
    const BinnedScorer scorer{make_scorer(view, total_of(view)), bins_, histogram_of(view), own,
                              settings_.cuts};
    if (scorer.is_pure() || !search(scorer, search_bins, context, view, worker, arena, split))
      return false;
    if (histogram_of(view) && !keeps_histogram(context, view)) release(histogram_of(view));
    return true;
  }

  // Two leaves need only their sums, unless they are refitted or their rows have weights.
  std::optional<Partition> foresee_partition(const BuildContext& context, const IndexView& view,
                                             const Split& split) const override {
    const size_t feature = split.rule.feature;
    if (view.depth + 1 < context.options.max_depth || !histogram_of(view) || bins_.is_sparse() ||
        !(bins_.bins(feature) || histogram_of(view)->has_categories) ||
        settings_.objective.refits_leaves() || !context.sample.weights.values.empty())
      return std::nullopt;
    return Partition{view.size(), rows_on_left(context, view, split),
                     rows_at(context, view, feature, 0) > 0, 0, 0};
  }

  void after_partition(const BuildContext& context, const IndexView& parent, const Split& split,
                       IndexView& left, IndexView& right, Worker& worker) override {
    GradientSplitter::after_partition(context, parent, split, left, right, worker);
    IndexView& smaller = left.rows.size <= right.rows.size ? left : right;
    IndexView& larger = &smaller == &left ? right : left;
    histogram_of(larger) = histogram_of(parent);
    if (!histogram_of(larger) || !context.options.may_split(larger.rows.size, larger.depth)) return;
    const bool subtracts = bins_.is_sparse() ? has_room(context)
                                             : histogram_cost(smaller.rows.size) <
                                                   direct_cost(context, parent.rows.size);
    if (subtracts) {
      fill_histogram(context, smaller, &parent, worker);
    } else {
      release(histogram_of(larger));
    }
  }

  void fit_leaf(const BuildContext& context, const IndexView& view, Arena& arena,
                Node& leaf) override {
    if (Histogram* histogram = histogram_of(view)) release(histogram);
    GradientSplitter::fit_leaf(context, view, arena, leaf);
  }

 private:
  // The costs of the two ways to sum a node, in units of one addition to a full histogram.
  size_t histogram_cost(size_t rows) const {
    return rows * bins_.additions_per_row() + 2 * bins_.histogram_size();
  }
  static size_t direct_cost(const BuildContext& context, size_t rows) {
    return 2 * rows * context.options.mtry;
  }

  // A sparse table with many distinct values has histograms that are nearly its own size. Only a
  // few of those may wait for their nodes.
  bool has_room(const BuildContext& context) const {
    const size_t used = histograms_.in_use(), bytes = sizeof(GradientSum) * bins_.histogram_size();
    return used < 2 ||
           used * bytes < std::max(kWaitingHistogramBytes, 4 * context.data.table.stored_cells());
  }

  // A histogram also saves work for the node's children, if they can be split.
  bool deserves_histogram(const BuildContext& context, const IndexView& view) const {
    const size_t rows = view.rows.size, levels = context.options.max_depth - view.depth;
    const size_t later = std::min<size_t>(levels - 1, 3);
    return bins_.is_sparse() || histogram_cost(rows) + later * histogram_cost(rows / 3) <
                                    (1 + later) * direct_cost(context, rows);
  }

  // In best-first growth every leaf waits to be split. If only k histograms fit in the memory for
  // them, they go to the leaves with at least 1/k of the rows, which gain most from subtraction.
  // The children of the other leaves are both summed from their rows, which gives the same
  // integers.
  bool keeps_histogram(const BuildContext& context, const IndexView& view) const {
    const size_t leaves = context.options.max_leaf_nodes, rows = context.sample.rows.size();
    const size_t bytes = std::max(kWaitingHistogramBytes, 4 * context.data.table.stored_cells());
    const size_t room = bytes / (sizeof(GradientSum) * std::max<size_t>(1, bins_.histogram_size()));
    return leaves == kUnlimited || leaves <= room || view.rows.size * room >= rows;
  }

  // The bins of any one dense feature add up to the node.
  GradientSum root_total(const IndexView& view) const {
    if (!histogram_of(view) || bins_.is_sparse() || bins_.histogram_size() == 0)
      return total_of(view);
    size_t feature = 0;
    while (bins_.bins(feature) == 0) ++feature;
    const GradientSum* sums = histogram_of(view)->sums.data();
    return std::accumulate(sums, sums + bins_.bins(feature), GradientSum{});
  }

  void fill_histogram(const BuildContext& context, IndexView& view, const IndexView* parent_view,
                      Worker& worker) {
    Histogram* parent = parent_view ? histogram_of(*parent_view) : nullptr;
    Histogram& histogram = *(histogram_of(view) = histograms_.take());
    bins_.sum_rows(view.row_list(), tree_.gradients, histogram, parent, spare_, worker);
    sum_categories(context, view, tree_.gradients.rows(), histogram, parent,
                   parent ? parent_view->rows.size : 0, worker);
  }

  void release(Histogram*& histogram) {
    bins_.release(*histogram);
    histograms_.give_back(std::exchange(histogram, nullptr));
  }

  Buffer<GradientSum> own_rows_;
};

}  // namespace

void BinnedSplitter::finish_tree(const BuildContext& context, Node& root, Worker& worker) {
  finish_leaves(root, tree_, bins_, settings_, context, worker);
}

size_t BinnedSplitter::rows_at(const BuildContext& context, const IndexView& view, size_t feature,
                               size_t bin) const {
  const GradientSum sum =
      bins_.bins(feature)
          ? histogram_of(view)->sums[bins_.offset(feature) + bin]
          : histogram_of(view)->categories[category_offset(context, feature) + bin].sum;
  return tree_.gradients.layout.rows(sum);
}

size_t BinnedSplitter::rows_on_left(const BuildContext& context, const IndexView& view,
                                    const Split& split) const {
  const auto at = [&](size_t bin) { return rows_at(context, view, split.rule.feature, bin); };
  size_t rows = split.cut.missing_left ? at(0) : 0;
  if (split.rule.subset) {
    for (const u32 code : split.rule.subset->left) rows += at(code + 1);
  } else {
    for (size_t bin = 1; bin <= split.cut.rank; ++bin) rows += at(bin);
  }
  return rows;
}

Histogram* HistogramPool::take() {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (free_.empty()) free_.push_back(&all_.emplace_back());
  Histogram* histogram = free_.back();
  free_.pop_back();
  return histogram;
}

size_t HistogramPool::in_use() {
  const std::lock_guard<std::mutex> lock(mutex_);
  return all_.size() - free_.size();
}

void HistogramPool::give_back(Histogram* histogram) {
  const std::lock_guard<std::mutex> lock(mutex_);
  free_.push_back(histogram);
}

std::unique_ptr<Splitter> make_histogram_splitter(const BoostingSettings& settings,
                                                  BoostedTree& tree, const BinnedTable& bins,
                                                  HistogramPool& histograms) {
  return std::make_unique<HistogramSplitter>(settings, tree, bins, histograms);
}

}  // namespace vectorforge
