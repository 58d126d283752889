// One tree's slopes in fixed point, and the scorer that searches them.
#pragma once

#include "../../objectives/objective.hpp"
#include "../../tree/search/scorer.hpp"
#include "../../tree/splitter.hpp"

namespace vectorforge {

// The sums of some rows in two words: the pull, and the curvature above the number of rows.
typedef i64 Sums __attribute__((vector_size(16)));

class Gradients {
 public:
  // `worker` shares the work with whoever is idle.
  void compute(const Objective& objective, const ScoredRows& rows, const Weights& weights,
               size_t output, Worker& worker);

  const Sums* rows() const { return sums_.data(); }
  Sums sum(Span<const u32> rows) const {
    Sums total{};
    for (const u32 row : rows) total += sums_[row];
    return total;
  }

  int count_bits = 0;
  // A fixed-point step, in the units of GradientPair.
  double pull_unit = 1, curvature_unit = 1;

 private:
  Buffer<Sums> sums_;
};

// What stays the same for all trees of a fit.
struct StepRules {
  double learning_rate, l2, least_curvature;  // the last two in the units of GradientPair
  bool by_quantile;  // leaves are quantiles of the residuals, not Newton steps
};

// With a and b for the two sides' curvatures plus l2, the score is
// (left pull * b - right pull * a)^2 / (a b): the part of Newton's gain that depends on the cut.
class Newton : public ScorerDefaults {
 public:
  static constexpr bool kBinned = false, kSwept = false;
  static constexpr size_t kMaxExhaustiveCategories = 0;

  Newton(const Gradients& gradients, const StepRules& rules, const IndexView& view, Sums total)
      : gradients_(gradients),
        all_(gradients.rows()),
        view_(view),
        total_(total),
        count_bits_(gradients.count_bits),
        l2_(std::min(rules.l2 / gradients.curvature_unit, 0x1p200)),
        by_quantile_(rules.by_quantile) {}

  // Whether every row asks for the same step.
  bool is_pure() const {
    const Sums first = row(0);
    for (size_t i = 1; i < view_.rows.size; ++i) {
      if (i128{row(i)[0]} * curvature(first) != i128{first[0]} * curvature(row(i))) return false;
    }
    return true;
  }

  i64 curvature(Sums sums) const { return sums[1] >> count_bits_; }
  size_t count(Sums sums) const {
    return static_cast<size_t>(sums[1] & ((i64{1} << count_bits_) - 1));
  }
  Sums row(size_t i) const { return all_[view_.rows[i]]; }

  i64 total_weight() const { return curvature(total_); }
  double weight_unit() const { return gradients_.curvature_unit; }
  i64 weight(size_t i) const { return curvature(row(i)); }

  double score(Sums left) const {
    const double a = static_cast<double>(curvature(left)) + l2_;
    const double b = static_cast<double>(total_weight() - curvature(left)) + l2_;
    const double difference =
        static_cast<double>(left[0]) * b - static_cast<double>(total_[0] - left[0]) * a;
    return difference * difference / (a * b);
  }

  // Negative when l2 makes two steps cost more than one.
  double gain(double score) const {
    const double pull = static_cast<double>(total_[0]), all = static_cast<double>(total_weight());
    const double gain = (score - pull * pull * l2_ / (all + l2_)) / (all + 2 * l2_);
    return gain * gradients_.pull_unit * (gradients_.pull_unit / gradients_.curvature_unit);
  }

  // Categories are ordered by their step, shrunk toward the node's as if by ten more rows.
  // Otherwise the rarest would always come first and last.
  i64 order_sum(size_t i, size_t) const { return row(i)[0]; }
  std::pair<i64, i64> prior() const {
    const i64 rows = std::max<i64>(20, static_cast<i64>(view_.rows.size));
    return {total_[0] / rows * 10, total_weight() / rows * 10};
  }

  class Scan {
   public:
    Scan(const Newton& node, Buffer<i64>&) : node_(&node) {}

    void move(size_t i) { move_sums(node_->row(i)); }
    void move_sums(Sums sums) { pull_ += sums[0], rest_ += sums[1]; }
    i64 left_weight() const { return rest_ >> node_->count_bits_; }
    size_t left_rows() const { return node_->count(Sums{pull_, rest_}); }
    Fraction exact() const { return {}; }

    double score(double) const { return node_->score(Sums{pull_, rest_}); }

    std::pair<double, double> values() const {
      const double unit = node_->gradients_.pull_unit / node_->gradients_.curvature_unit;
      const double first = static_cast<double>(pull_) / left() * unit,
                   second = right_pull() / right() * unit;
      if (!node_->by_quantile_) return {first, second};
      // The bounds are on quantiles, which a scan does not know. It can only vouch for the order.
      const Bounds& bounds = node_->view_.bounds;
      return first < second ? std::pair(bounds.low, bounds.high)
                            : std::pair(bounds.high, bounds.low);
    }

   private:
    double left() const { return static_cast<double>(left_weight()) + node_->l2_; }
    double right() const {
      return static_cast<double>(node_->total_weight() - left_weight()) + node_->l2_;
    }
    double right_pull() const { return static_cast<double>(node_->total_[0] - pull_); }

    const Newton* node_;
    i64 pull_ = 0, rest_ = 0;
  };

 private:
  const Gradients& gradients_;
  const Sums* all_;
  const IndexView& view_;
  const Sums total_;
  const int count_bits_;
  const double l2_;
  const bool by_quantile_;
};

}  // namespace vectorforge
