#include "histogram_splitter.hpp"

namespace vectorforge {

namespace {

// The histograms of the leaves that wait in a best-first tree take at most this much memory, or
// else four bytes for each cell of the table if that is more.
constexpr size_t kWaitingHistogramBytes = size_t{32} << 20;

// The scorer of a node whose histogram is filled.
struct BinnedScorer : NewtonScorer {
  const BinnedTable& bins;
  const GradientSum* histogram;

  Span<const GradientSum> bins_of(size_t feature) const {
    return {histogram + bins.offset(feature), bins.bins(feature)};
  }
};

// A feature's categories, each summed in one bin.
struct BinnedGroups {
  const BinnedScorer& node;
  Span<const GradientSum> bins;

  void form(std::vector<Group>& groups) const {
    for (u32 rank = 0; rank < bins.size; ++rank) {
      const u32 rows = static_cast<u32>(node.count(bins[rank]));
      if (rows) groups.push_back({rank, 0, rows, false, node.hessian(bins[rank]), 0});
    }
  }
  void move(NewtonScorer::Scan& scan, const Group& group) const { scan.move_sum(bins[group.rank]); }
  i64 order_sum(const Group& group, size_t) const { return bins[group.rank][0]; }
};

// Tries the cuts between a feature's bins, with the missing values on one side. Every cut is scored
// first, in a loop without branches, and only the best is then checked against the constraints.
void scan_side(Search<BinnedScorer>& search, DrawnFeature pick, bool missing_left) {
  const NewtonScorer scorer = search.scorer;  // a copy stays in registers
  const Span<const GradientSum> bins = search.scorer.bins_of(pick.feature);
  const size_t rows = search.view.rows.size;
  const size_t least = search.context.options.min_samples_leaf, most = rows - least;
  GradientSum left = missing_left ? bins[0] : GradientSum{};
  u32 first = 1;
  while (first < bins.size && (bins[first][1] == 0 || scorer.count(left + bins[first]) < least)) {
    left += bins[first++];
  }
  const GradientSum before = left;
  double scores[kMaxBins + 1], top = -kInfinity;
  u32 end = first;
  for (; end < bins.size && scorer.count(left += bins[end]) <= most; ++end) {
    top = std::max(top, scores[end] = scorer.score(left));
  }
  // The best cut is nearly always legal. If it is not, a second pass tries all the others.
  for (const double floor : {top, -kInfinity}) {
    if (top < search.best.score_to_beat()) return;
    NewtonScorer::Scan scan = search.start();
    scan.move_sum(before);
    for (u32 bin = first; bin < end; ++bin) {
      scan.move_sum(bins[bin]);
      if (scores[bin] < floor || bins[bin][1] == 0) continue;
      search.try_cut(scan, pick, {bin, missing_left}, scan.left_rows(), rows);
    }
    if (search.best.score_to_beat() >= top) return;
  }
}

void search_bins(Search<BinnedScorer>& search, Span<const DrawnFeature> picks) {
  for (const DrawnFeature pick : picks) {
    const Span<const GradientSum> bins = search.scorer.bins_of(pick.feature);
    if (!search.context.data.is_categorical(pick.feature)) {
      scan_side(search, pick, true);
      if (bins[0][1] != 0) scan_side(search, pick, false);
    } else if (bins.size > 0) {
      CategorySearch(search, pick, BinnedGroups{search.scorer, bins}).run();
    } else {
      search_categories(search, pick);
    }
  }
}

// Only the smaller child's histogram is summed from its rows. Subtracting it from the parent's
// leaves that of the larger child.
class HistogramSplitter : public GradientSplitter {
 public:
  HistogramSplitter(const BoostingSettings& settings, const BoostedTree& tree,
                    const BinnedTable& bins, HistogramPool& histograms)
      : GradientSplitter(settings, tree), bins_(bins), histograms_(histograms) {}

  bool best_split(const BuildContext& context, IndexView& view, Worker& worker, Arena& arena,
                  Split& split) override {
    if (!view.histogram) fill_histogram(view, nullptr, worker);
    const GradientSum* sums = view.histogram->sums.data();
    GradientSum total{};
    for (size_t bin = 0; bin < std::max<size_t>(1, bins_.bins(0)); ++bin) total += sums[bin];
    const BinnedScorer scorer{make_scorer(view, total), bins_, sums};
    if (!search(scorer, search_bins, context, view, worker, arena, split)) return false;
    if (!split.rule.subset) place_threshold(scorer, split);
    if (!keeps_histogram(context, view))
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
    if (larger.histogram && context.options.may_split(larger.rows.size, larger.depth)) {
      fill_histogram(smaller, larger.histogram->sums.data(), worker);
    }
  }

  void fit_leaf(const BuildContext& context, const IndexView& view, Arena& arena,
                Node& leaf) override {
    if (view.histogram) histograms_.give_back(view.histogram);
    GradientSplitter::fit_leaf(context, view, arena, leaf);
  }

 private:
  // The threshold lies between the cut's bin and the next one that has any of the node's rows.
  void place_threshold(const BinnedScorer& scorer, Split& split) const {
    const Span<const GradientSum> bins = scorer.bins_of(split.rule.feature);
    size_t above = split.cut.rank + 1;
    while (above < bins.size && bins[above][1] == 0) ++above;
    split.rule.threshold = bins_.threshold(split.rule.feature, split.cut.rank, above);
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
