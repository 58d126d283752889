#include "gradient_splitter.hpp"

#include "../../tree/search/search.hpp"

namespace vectorforge {

namespace {

constexpr double kSafeLogOddsStep = 3;

// Newton's scorer for a node whose histogram is there already.
struct BinnedNewton : Newton {
  const BinnedTable& bins;
  const Sums* histogram;

  Span<const Sums> bins_of(size_t feature) const {
    return {histogram + bins.offset(feature), bins.bins(feature)};
  }
};

// A feature's categories, each summed in one bin.
struct BinnedGroups {
  const BinnedNewton& node;
  Span<const Sums> bins;

  void form(std::vector<Group>& groups) const {
    for (u32 rank = 0; rank < bins.size; ++rank) {
      const u32 rows = static_cast<u32>(node.count(bins[rank]));
      if (rows) groups.push_back({rank, 0, rows, false, node.curvature(bins[rank]), 0});
    }
  }
  void move(Newton::Scan& scan, const Group& group) const { scan.move_sums(bins[group.rank]); }
  i64 order_sum(const Group& group, size_t) const { return bins[group.rank][0]; }
};

// Scores every cut first, without a branch, and then offers those that might win.
void scan_side(Search<BinnedNewton>& search, DrawnFeature pick, bool missing_left) {
  const Newton scorer = search.scorer;  // a copy stays in registers
  const Span<const Sums> bins = search.scorer.bins_of(pick.feature);
  const size_t rows = search.view.rows.size;
  const size_t least = search.context.options.min_samples_leaf, most = rows - least;
  Sums left = missing_left ? bins[0] : Sums{};
  u32 first = 1;
  while (first < bins.size && (bins[first][1] == 0 || scorer.count(left + bins[first]) < least)) {
    left += bins[first++];
  }
  const Sums before = left;
  double scores[kMaxBins + 1], top = -kInfinity;
  u32 end = first;
  for (; end < bins.size && scorer.count(left += bins[end]) <= most; ++end) {
    top = std::max(top, scores[end] = scorer.score(left));
  }
  // The best cut is nearly always legal. If it is not, all the others get their turn.
  for (const double floor : {top, -kInfinity}) {
    if (top < search.best.score_to_beat()) return;
    Newton::Scan scan = search.start();
    scan.move_sums(before);
    for (u32 bin = first; bin < end; ++bin) {
      scan.move_sums(bins[bin]);
      if (scores[bin] < floor || bins[bin][1] == 0) continue;
      search.try_cut(scan, pick, {bin, missing_left}, scan.left_rows(), rows);
    }
    if (search.best.score_to_beat() >= top) return;
  }
}

// search_node finds this overload through its argument.
void search_features(Search<BinnedNewton>& search, Span<const DrawnFeature> picks) {
  for (const DrawnFeature pick : picks) {
    const Span<const Sums> bins = search.scorer.bins_of(pick.feature);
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

class StepSplitter : public Splitter {
 public:
  StepSplitter(const Objective& objective, const StepRules& rules)
      : objective_(objective), rules_(rules) {}

  bool best_split(const BuildContext& context, IndexView& view, Worker& worker, Arena& arena,
                  Split& split) override {
    const Gradients& gradients = step_of(context).gradients;
    return search(Newton(gradients, rules_, view, gradients.sum(view.row_list())), context, view,
                  worker, arena, split);
  }

  void divided(const BuildContext& context, const IndexView& parent, const Split& split,
               IndexView& left, IndexView& right, Worker&) override {
    const double sign = context.options.monotonic_sign(split.rule.feature);
    if (!rules_.by_quantile || sign == 0) return;
    const double middle =
        std::clamp(midpoint(residual_quantile(context, left), residual_quantile(context, right)),
                   parent.bounds.low, parent.bounds.high);
    (sign > 0 ? left : right).bounds.high = (sign > 0 ? right : left).bounds.low = middle;
  }

  void describe_leaf(const BuildContext& context, const IndexView& view, Arena&,
                     Node& leaf) override {
    const Step& step = step_of(context);
    const NodeWeights weights(step.weights, view.row_list());
    leaf.rows = static_cast<u32>(view.rows.size);
    leaf.weight = static_cast<double>(weights.total(view.row_list())) * weights.unit();
    double value = rules_.by_quantile ? residual_quantile(context, view) : newton_step(step, view);
    value = std::clamp(value, view.bounds.low, view.bounds.high);
    // Newton overshoots an exponential: for a rate that is 1000 times too low it would step by 999.
    if (objective_.link() == Link::log && value > 1) value = 1 + portable_log(value);
    double step_size = value * rules_.learning_rate;
    // Likewise for a rare class, where a step of v multiplies odds that are 1 + v times too low.
    if (objective_.link() >= Link::logit && std::fabs(step_size) > kSafeLogOddsStep) {
      const double most = std::max(kSafeLogOddsStep, portable_log(1 + std::fabs(value)));
      step_size = std::clamp(step_size, -most, most);
    }
    leaf.value = objective_.to_model(step_size) + 0.0;
    if (!std::isfinite(leaf.value)) throw InputError("the fit has diverged; lower learning_rate");
    if (!step.scores) return;
    const double added = objective_.from_model(leaf.value);
    for (const u32 row : view.rows) step.scores[row] += added;
  }

 protected:
  static const Step& step_of(const BuildContext& context) {
    return static_cast<const Step&>(context.sample);
  }

  template <class Scorer>
  bool search(const Scorer& scorer, const BuildContext& context, const IndexView& view,
              Worker& worker, Arena& arena, Split& split) const {
    BuildContext constrained = context;
    constrained.min_leaf_weight = rules_.least_curvature;
    split.weighs_children = true;  // the scorer's weights are curvatures
    return !scorer.is_pure() && search_node(scorer, constrained, view, worker, arena, split) &&
           (split.gain > 0 || rules_.l2 == 0);
  }

  const Objective& objective_;
  const StepRules& rules_;

 private:
  double newton_step(const Step& step, const IndexView& view) const {
    const Gradients& gradients = step.gradients;
    const Sums total = gradients.sum(view.row_list());
    const double curvature =
        static_cast<double>(total[1] >> gradients.count_bits) * gradients.curvature_unit;
    return static_cast<double>(total[0]) * gradients.pull_unit /
           std::max(curvature + rules_.l2, rules_.least_curvature);
  }

  double residual_quantile(const BuildContext& context, const IndexView& view) {
    const Step& step = step_of(context);
    const NodeWeights weights(step.weights, view.row_list());
    residuals_.clear();
    for (const u32 row : view.rows)
      residuals_.emplace_back(objective_.residual(*step.scored, row), weights[row]);
    return weighted_quantile(residuals_, objective_.loss().quantile);
  }

  WeightedValues residuals_;
};

// A view's memo is its histogram. Only the smaller child's is summed from rows, and the larger
// child's is what that leaves of the parent's.
class BinnedSplitter : public StepSplitter {
 public:
  BinnedSplitter(const Objective& objective, const StepRules& rules, const BinnedTable& bins,
                 HistogramPool& histograms)
      : StepSplitter(objective, rules), bins_(bins), histograms_(histograms) {}

  bool best_split(const BuildContext& context, IndexView& view, Worker& worker, Arena& arena,
                  Split& split) override {
    const Gradients& gradients = step_of(context).gradients;
    if (!view.memo) sum_rows(context, view, nullptr, worker);
    const Sums* histogram = static_cast<const Sums*>(view.memo);
    Sums total{};
    for (size_t bin = 0; bin < std::max<size_t>(1, bins_.bins(0)); ++bin) total += histogram[bin];
    const BinnedNewton scorer{{gradients, rules_, view, total}, bins_, histogram};
    if (!search(scorer, context, view, worker, arena, split)) return false;
    if (split.rule.subset) return true;
    const Span<const Sums> bins = scorer.bins_of(split.rule.feature);
    size_t above = split.cut.rank + 1;
    while (above < bins.size && bins[above][1] == 0) ++above;
    split.rule.threshold = bins_.threshold(split.rule.feature, split.cut.rank, above);
    return true;
  }

  void read_ranks(const BuildContext& context, size_t feature, Span<const u32> rows,
                  u32* out) const override {
    if (bins_.bins(feature) == 0) return Splitter::read_ranks(context, feature, rows, out);
    const u8* column = bins_.column(feature);
#pragma GCC unroll 4
    for (size_t i = 0; i < rows.size; ++i) out[i] = column[rows[i]];
  }

  void divided(const BuildContext& context, const IndexView& parent, const Split& split,
               IndexView& left, IndexView& right, Worker& worker) override {
    StepSplitter::divided(context, parent, split, left, right, worker);
    IndexView& smaller = left.rows.size <= right.rows.size ? left : right;
    IndexView& larger = &smaller == &left ? right : left;
    larger.memo = parent.memo;
    if (context.options.may_split(larger.rows.size, larger.depth)) {
      sum_rows(context, smaller, static_cast<Sums*>(parent.memo), worker);
    }
  }

  void describe_leaf(const BuildContext& context, const IndexView& view, Arena& arena,
                     Node& leaf) override {
    if (view.memo) histograms_.give_back(static_cast<Sums*>(view.memo));
    StepSplitter::describe_leaf(context, view, arena, leaf);
  }

 private:
  void sum_rows(const BuildContext& context, IndexView& view, Sums* whole, Worker& worker) {
    Sums* histogram = histograms_.take();
    view.memo = histogram;
    bins_.sum_rows(view.row_list(), step_of(context).gradients.rows(), histogram, whole, worker);
  }

  const BinnedTable& bins_;
  HistogramPool& histograms_;
};

}  // namespace

Sums* HistogramPool::take() {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (free_.empty()) return all_.emplace_back().reserve(size_);
  Sums* histogram = free_.back();
  free_.pop_back();
  return histogram;
}

void HistogramPool::give_back(Sums* histogram) {
  const std::lock_guard<std::mutex> lock(mutex_);
  free_.push_back(histogram);
}

std::unique_ptr<Splitter> make_step_splitter(const Objective& objective, const StepRules& rules,
                                             const BinnedTable* bins, HistogramPool& histograms) {
  if (bins) return std::make_unique<BinnedSplitter>(objective, rules, *bins, histograms);
  return std::make_unique<StepSplitter>(objective, rules);
}

}  // namespace vectorforge
