// The criterion of survival trees. As in a log-rank test, each node expects events of its rows by
// their own Nelson-Aalen hazard, and its best split has the sides whose events differ most from
// those expected. The measure is half the Poisson deviance: the test's chi-square would be largest
// for a side of one early event.
//
// The targets are the time codes of data/survival.hpp, and a leaf's vector has the share of each.
// log_risks.cpp sets the nodes' values.
#include "log_rank.hpp"

#include "../tree/search/scorer.hpp"
#include "../tree/search/search.hpp"
#include "registry.hpp"

namespace vectorforge {

namespace {

// Each side of a cut gets this many more events, both observed and expected, which keeps its
// deviance finite.
constexpr double kExtraEvents = 0.5;

// A bin holds the observed events, the expected events and the weight, as integers.
class LogRankScorer : public ScorerDefaults {
 public:
  static constexpr bool kBinned = true, kSwept = false;
  static constexpr size_t kWords = 4;
  enum Word { kObserved, kExpected, kWeight };
  struct alignas(16) Row {
    u64 words[kWords];
  };

  // Returns false if every row has the events expected of it, as when there are none.
  bool load(const BuildContext& context, Span<const u32> rows) {
    const Sample& sample = context.sample;
    const NodeWeights weights(sample.weights, rows);
    total_weight_ = weights.total(rows), weight_unit_ = weights.unit();
    whole_ = sample.weights.whole;
    steps_ = whole_ ? i64{1} << (61 - bit_width(static_cast<u64>(total_weight_))) : 1;
    const SortedItems sorted = sort_by_time(sample, rows);
    Row* out = rows_.reserve(rows.size);
    double* residuals = residuals_.reserve(rows.size);
    observed_ = expected_ = 0, hazard_ = 0;
    bool differs = false;
    i64 at_risk = total_weight_;
    for (size_t begin = 0, end = 0; begin < rows.size; begin = end) {
      const bool is_event = sorted.rank(begin) % 2 == 0;
      i64 tied = 0;
      do tied += weights[rows[sorted.position(end)]];
      while (!sorted.is_cut(end++));
      if (is_event) hazard_ += static_cast<double>(tied) / static_cast<double>(at_risk);
      at_risk -= tied;
      differs |= hazard_ != is_event;
      for (size_t k = begin; k < end; ++k) {
        const u32 i = sorted.position(k);
        const i64 weight = weights[rows[i]];
        const i64 observed = is_event ? weight * steps_ : 0, expected = weighted(hazard_, weight);
        out[i] = {
            {static_cast<u64>(observed), static_cast<u64>(expected), static_cast<u64>(weight)}};
        residuals[i] = is_event - hazard_;
        observed_ += observed, expected_ += expected;
      }
    }
    // A whole weight is a number of rows, and any other is relative to the mean.
    prior_ = kExtraEvents *
             (whole_ ? static_cast<double>(steps_)
                     : static_cast<double>(total_weight_) / static_cast<double>(rows.size));
    return differs;
  }

  i64 total_weight() const { return total_weight_; }
  double weight_unit() const { return weight_unit_; }
  i64 weight(size_t i) const { return word(rows_[i].words, kWeight); }
  double gain(double score) const { return score / static_cast<double>(steps_) * weight_unit_; }

  // Categories are ordered and tested by their events beyond those expected, scaled into [0, 1] for
  // each row. The best subset need not be a prefix of that order.
  bool is_orderable() const { return false; }
  i64 order_sum(size_t i, size_t) const {
    return weighted((residuals_[i] + hazard_) / (1 + hazard_), weight(i));
  }

  static constexpr size_t words() { return kWords; }
  static bool is_empty(const u64* bin) { return bin[kWeight] == 0; }
  Row row(size_t i) const { return rows_[i]; }
  static void add(u64* bin, const Row& row) {
    for (size_t k = 0; k < kWords; ++k) bin[k] += row.words[k];
  }

  class Scan {
   public:
    Scan(const LogRankScorer& node, Buffer<i64>&) : node_(&node) {}

    void move(size_t i) { move_bin(node_->rows_[i].words); }
    void move_bin(const u64* bin) {
      observed_ += word(bin, kObserved), expected_ += word(bin, kExpected);
      weight_ += word(bin, kWeight);
    }
    i64 left_weight() const { return weight_; }
    Fraction exact() const { return {}; }

    double score(double score_to_beat) const {
      if (bound(0, 0) < score_to_beat) return -kInfinity;
      return node_->deviance(observed_, expected_) +
             node_->deviance(node_->observed_ - observed_, node_->expected_ - expected_);
    }
    double score_bound(const u64* bin, double) const {
      return bound(word(bin, kObserved), word(bin, kExpected));
    }

    // Only their order matters, since fit_log_risks applies the bounds of monotonic constraints.
    std::pair<double, double> values() const {
      const double excess = static_cast<double>(observed_ - expected_);
      return {excess, static_cast<double>(node_->observed_ - node_->expected_) - excess};
    }

   private:
    // No cut scores more if it moves up to this many more events of each kind to the left.
    double bound(i64 observed, i64 expected) const {
      const double left = node_->deviance_bound(observed_, expected_, observed, expected);
      const double right =
          node_->deviance_bound(node_->observed_ - observed_ - observed,
                                node_->expected_ - expected_ - expected, observed, expected);
      return (left + right) * (1 + 1e-9);
    }

    const LogRankScorer* node_;
    i64 observed_ = 0, expected_ = 0, weight_ = 0;
  };

 private:
  static i64 word(const u64* bin, Word which) { return static_cast<i64>(bin[which]); }

  SortedItems sort_by_time(const Sample& sample, Span<const u32> rows) {
    u64* items = items_.reserve(rows.size + 1);
    u32 latest = 0;
    for (size_t i = 0; i < rows.size; ++i) {
      const u32 code = static_cast<u32>(sample.values[rows[i]]);
      items[i] = keyed(code, i), latest = std::max(latest, code);
    }
    items = radix_sort(items, spare_.reserve(rows.size + 1), rows.size, bit_width(latest));
    items[rows.size] = ~u64{0};
    return {items};
  }

  // In fixed point. A whole weight multiplies after the rounding, so it counts as repeated rows do.
  i64 weighted(double value, i64 weight) const {
    return whole_ ? static_cast<i64>(value * static_cast<double>(steps_) + 0.5) * weight
                  : static_cast<i64>(value * static_cast<double>(weight) + 0.5);
  }

  // What one side gains from a hazard ratio of its own.
  double deviance(i64 observed, i64 expected) const {
    const double due = static_cast<double>(expected) + prior_;
    return due * relative_deviance(static_cast<double>(observed - expected) / due);
  }

  // A bound on that, for a side that may have up to so many more events of each kind. It needs no
  // logarithm, since x log(x / y) - x + y is at most (x - y)^2 / (y + min(x, y)).
  double deviance_bound(i64 observed, i64 expected, i64 more_observed, i64 more_expected) const {
    const double excess = static_cast<double>(
        std::max(observed + more_observed - expected, expected + more_expected - observed));
    return excess * excess /
           (static_cast<double>(expected + std::min(observed, expected)) + 2 * prior_);
  }

  Buffer<Row> rows_;
  Buffer<double> residuals_;  // each row's event, less those expected
  Buffer<u64> items_, spare_;
  i64 total_weight_ = 0, observed_ = 0, expected_ = 0;
  i64 steps_ = 1;  // of fixed point, in one event of weight 1
  double weight_unit_ = 1, prior_ = 0;
  double hazard_ = 0;  // cumulative, at the node's last time
  bool whole_ = true;
};

class LogRankSplitter : public Splitter {
 public:
  bool best_split(const BuildContext& context, IndexView& view, Worker& worker, Arena& arena,
                  Split& split) override {
    view.bounds = {};  // They are for risks, which the search does not know.
    return scorer_.load(context, view.row_list()) &&
           search_node(scorer_, context, view, worker, arena, split);
  }

 private:
  LogRankScorer scorer_;
};

class LogRank : public Criterion {
 public:
  explicit LogRank(bool has_log_risks) : Criterion({"log_rank"}), has_log_risks_(has_log_risks) {}

  std::unique_ptr<Splitter> make_splitter() const override {
    return std::make_unique<LogRankSplitter>();
  }
  // One row has no loss of its own. Held-out rows are scored together, by their concordance.
  double loss(double, double) const override { return kMissing; }
  bool has_leaf_losses() const override { return false; }
  bool stores_split_values() const override { return has_log_risks_; }

  void fit_leaf(const BuildContext& context, const IndexView& view, LeafScratch& scratch,
                Arena& arena, Node& leaf) const override {
    WeightedValues& codes = scratch.values;
    weigh_values(view.row_list(), context.sample.weights, codes,
                 [&](u32 row) { return context.sample.values[row]; });
    std::sort(codes.begin(), codes.end(), interruptible_less(*scratch.worker));
    size_t count = 0;
    i64 total = 0;
    for (const auto& [code, weight] : codes) {
      total += weight;
      if (count > 0 && codes[count - 1].first == code) {
        codes[count - 1].second += weight;
      } else {
        codes[count++] = {code, weight};
      }
    }
    LeafEntry* entries = arena.make<LeafEntry>(count);
    for (size_t k = 0; k < count; ++k) {
      entries[k] = {static_cast<u32>(codes[k].first),
                    static_cast<double>(codes[k].second) / static_cast<double>(total)};
    }
    leaf.entries = entries, leaf.entry_count = static_cast<u32>(count);
    leaf.weight =
        static_cast<double>(total) * NodeWeights(context.sample.weights, view.row_list()).unit();
  }

  void fit_nodes(Node& root, const TreeOptions& options, const Sample& sample) const override {
    fit_log_risks(root, options, sample.weights.whole);
  }

 private:
  const bool has_log_risks_;
};

}  // namespace

std::unique_ptr<Criterion> make_log_rank_criterion(CriterionSettings) {
  return std::make_unique<LogRank>(true);
}

std::shared_ptr<const Criterion> mean_score_criterion() { return std::make_shared<LogRank>(false); }

}  // namespace vectorforge
