// The pinball loss of a quantile.
//
// The left side's rows are summed in an 8-ary tree over the node's distinct targets, and the right
// side is the node less the left. A move and a score each cost O(log n).
#include "quantile.hpp"

#include "../tree/ordering.hpp"
#include "../tree/search/scorer.hpp"
#include "../tree/search/search.hpp"

namespace vectorforge {

namespace {

// These losses are chosen for data with outliers, and an outlier may never be split off. So the
// fixed-point targets get as many bits as 128-bit sums allow, and large terms cancel in integers
// before anything is rounded.
class PinballScorer : public ScorerDefaults {
 public:
  static constexpr bool kBinned = false, kSwept = false;
  static constexpr size_t kMaxExhaustiveCategories = 8;

  struct Sum {
    i128 target;
    i64 weight;
  };

  // Gains are those of the pinball loss times 2^gain_exponent.
  explicit PinballScorer(int gain_exponent) : gain_exponent_(gain_exponent) {}

  bool load(const BuildContext& context, Span<const u32> rows, Worker& worker) {
    const Sample& sample = context.sample;
    const NodeWeights weights(sample.weights, rows);
    order_.clear();
    for (u32 i = 0; i < rows.size; ++i) order_.emplace_back(sample.values[rows[i]] + 0.0, i);
    order_interruptibly(rows.size, worker,
                        [&](auto less) { std::sort(order_.begin(), order_.end(), less); });
    const double low = order_.front().first, high = order_.back().first;
    if (low == high) return false;

    total_weight_ = weights.total(rows), weight_unit_ = weights.unit();
    const int bits = std::min(100, 123 - bit_width(static_cast<u64>(total_weight_)));
    const int exponent = exponent_above(std::max(-low, high)) - bits;
    const CriterionSettings& settings = context.options.criterion->settings();
    quantile_ = settings.quantile;
    in_loss_units_ = PowerOfTwo(exponent - settings.target_exponent + gain_exponent_);
    const PowerOfTwo scale(-exponent);
    values_.clear(), targets_.clear();
    Row* out = rows_.reserve(rows.size);
    for (const auto& [value, i] : order_) {
      if (values_.empty() || value != values_.back()) {
        values_.push_back(value);
        targets_.push_back(static_cast<i128>(scale(value)));
      }
      out[i] = {{targets_.back() * weights[rows[i]], weights[rows[i]]}, values_.size() - 1};
      worker.tick(1);
    }
    range_ = static_cast<double>(targets_.back() - targets_.front());

    starts_ = {0};
    for (size_t size = values_.size(); starts_.size() == 1 || size > 1;) {
      size = divide_up(size, kFanOut);
      starts_.push_back(starts_.back() + size * kFanOut);
    }
    tree_.assign(starts_.back(), Sum{});
    for (size_t i = 0; i < rows.size; ++i) add(tree_.data(), out[i]), worker.tick(1);
    whole_ = locate(total_weight_, [&](size_t at) { return tree_[at]; });
    return true;
  }

  i64 total_weight() const { return total_weight_; }
  double weight_unit() const { return weight_unit_; }
  i64 weight(size_t i) const { return rows_[i].sum.weight; }
  double gain(double score) const { return in_loss_units_(score * weight_unit_); }

  // Categories are ordered by their share above the node's quantile, and by their mean rank.
  bool is_orderable() const { return false; }
  size_t orderings() const { return 2; }
  i64 order_sum(size_t i, size_t ordering) const {
    const size_t rank = rows_[i].rank;
    if (ordering == 0) return rank > whole_.rank ? weight(i) : 0;
    const i64 steps = static_cast<i64>(rank * 1024 / values_.size());
    return total_weight_ >> 50 ? weight(i) / 1024 * steps : weight(i) * steps;
  }

 private:
  static constexpr size_t kFanOut = 8;

  struct Row {
    Sum sum;
    size_t rank;
  };

  // The rank of a side's quantile, and the weighted sum of (quantile - target) over the rows below
  // it.
  struct SideQuantile {
    size_t rank;
    i128 shortfall;
  };

  void add(Sum* tree, const Row& row) const {
    for (size_t level = 0, at = row.rank; level + 1 < starts_.size(); ++level, at /= kFanOut) {
      Sum& sum = tree[starts_[level] + at];
      sum.target += row.sum.target, sum.weight += row.sum.weight;
    }
  }

  template <class Read>
  SideQuantile locate(i64 weight, Read read) const {
    const i64 wanted = static_cast<i64>(std::ceil(quantile_ * static_cast<double>(weight)));
    const i64 needed = std::clamp<i64>(wanted, 1, weight);
    Sum below{};
    size_t at = 0;
    for (size_t level = starts_.size() - 1; level-- > 0;) {
      for (at *= kFanOut;; ++at) {
        const Sum sum = read(starts_[level] + at);
        if (below.weight + sum.weight >= needed) break;
        below.target += sum.target, below.weight += sum.weight;
      }
    }
    return {at, targets_[at] * below.weight - below.target};
  }

 public:
  class Scan {
   public:
    Scan(const PinballScorer& node, Buffer<i64>& tallies)
        : node_(&node),
          tree_(reinterpret_cast<Sum*>(tallies.reserve(node.tree_.size() * sizeof(Sum) / 8))) {
      std::uninitialized_fill_n(tree_, node.tree_.size(), Sum{});
    }

    void move(size_t i) {
      node_->add(tree_, node_->rows_[i]);
      weight_ += node_->weight(i);
    }
    i64 left_weight() const { return weight_; }
    Fraction exact() const { return {}; }

    double score(double score_to_beat) {
      // A row that moves can add no more to the gain than its weight times the range.
      const double moved = static_cast<double>(weight_ - scored_weight_);
      if ((last_score_ + moved * node_->range_) * (1 + 1e-6) < score_to_beat) return -kInfinity;
      const auto [left, right] = side_quantiles();
      const SideQuantile& whole = node_->whole_;
      const auto shift = [&](const SideQuantile& side, i64 weight) {
        return (node_->targets_[side.rank] - node_->targets_[whole.rank]) * weight;
      };
      const i128 shifts = shift(left, weight_) + shift(right, node_->total_weight_ - weight_);
      scored_weight_ = weight_;
      last_score_ =
          std::max(0.0, static_cast<double>(whole.shortfall - left.shortfall - right.shortfall) +
                            node_->quantile_ * static_cast<double>(shifts));
      return last_score_;
    }

    std::pair<double, double> values() const {
      const auto [left, right] = side_quantiles();
      return {node_->values_[left.rank], node_->values_[right.rank]};
    }

   private:
    std::pair<SideQuantile, SideQuantile> side_quantiles() const {
      const Sum* all = node_->tree_.data();
      return {node_->locate(weight_, [&](size_t at) { return tree_[at]; }),
              node_->locate(node_->total_weight_ - weight_, [&](size_t at) {
                return Sum{all[at].target - tree_[at].target, all[at].weight - tree_[at].weight};
              })};
    }

    const PinballScorer* node_;
    Sum* tree_;
    i64 weight_ = 0, scored_weight_ = 0;
    double last_score_ = 0;
  };

 private:
  const int gain_exponent_;
  std::vector<std::pair<double, u32>> order_;
  Buffer<Row> rows_;
  Numbers values_;              // the distinct targets
  std::vector<i128> targets_;   // the same in fixed point
  std::vector<size_t> starts_;  // where each level of the tree starts, from the leaves up
  std::vector<Sum> tree_;
  SideQuantile whole_{};
  i64 total_weight_ = 0;
  double weight_unit_ = 1, quantile_ = 0.5, range_ = 0;
  PowerOfTwo in_loss_units_;
};

class PinballSplitter : public Splitter {
 public:
  explicit PinballSplitter(int gain_exponent) : scorer_(gain_exponent) {}

  bool best_split(const BuildContext& context, IndexView& view, Worker& worker, Arena& arena,
                  Split& split) override {
    return scorer_.load(context, view.row_list(), worker) &&
           search_node(scorer_, context, view, worker, arena, split);
  }

 private:
  PinballScorer scorer_;
};

class Quantile : public QuantileCriterion {
 public:
  using QuantileCriterion::QuantileCriterion;

  void configure(Parameters& parameters, const Target&) override {
    settings_.quantile = read_quantile(parameters);
  }

  std::unique_ptr<Splitter> make_splitter() const override { return make_pinball_splitter(0); }

  double loss(double target, double prediction) const override {
    return pinball_loss(scaled(target) - scaled(prediction), settings_.quantile);
  }
};

}  // namespace

std::unique_ptr<Splitter> make_pinball_splitter(int gain_exponent) {
  return std::make_unique<PinballSplitter>(gain_exponent);
}

double QuantileCriterion::split_value(const BuildContext& context, const IndexView& view,
                                      LeafScratch& scratch) const {
  const Sample& sample = context.sample;
  weigh_values(view.row_list(), sample.weights, scratch.values,
               [&](u32 row) { return sample.values[row]; });
  return std::clamp(weighted_quantile(scratch.values, settings_.quantile, *scratch.worker),
                    view.bounds.low, view.bounds.high);
}

std::unique_ptr<Criterion> make_quantile_criterion(CriterionSettings settings) {
  return std::make_unique<Quantile>(std::move(settings));
}

}  // namespace vectorforge
