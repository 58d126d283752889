// The scorer of boosted trees. tree/search/scorer.hpp describes the interface.
#pragma once

#include "../tree/node.hpp"
#include "../tree/search/scorer.hpp"
#include "gradients.hpp"

namespace vectorforge {

// Let G be a side's gradient sum, and H its hessian sum plus l2. The score is
// (G_left H_right - G_right H_left)^2 / (H_left H_right), which is the part of the second-order
// gain that depends on the cut. To the search, a row's weight is its hessian.
class NewtonScorer : public ScorerDefaults {
 public:
  static constexpr bool kBinned = false, kSwept = false, kSumsGradients = true;
  static constexpr size_t kMaxExhaustiveCategories = 0;

  // `total` is the sum over the view's rows, and `scratch` has an element for each worker.
  NewtonScorer(const Gradients& gradients, const IndexView& view, GradientSum total, double l2,
               bool refits_leaves, SumScratch* scratch)
      : gradients_(gradients),
        all_(gradients.rows()),
        view_(view),
        total_(total),
        count_bits_(gradients.count_bits),
        l2_(std::min(l2 / gradients.hessian_unit, 0x1p200)),
        refits_leaves_(refits_leaves),
        scratch_(scratch) {}

  // Whether every row has the same ratio of gradient to hessian, so that no split can gain.
  bool is_pure() const {
    for (size_t i = 0; i < view_.rows.size; ++i) {
      if (i128{row(i)[0]} * total_weight() != i128{total_[0]} * hessian(row(i))) return false;
    }
    return true;
  }

  i64 hessian(GradientSum sum) const { return sum[1] >> count_bits_; }
  size_t count(GradientSum sum) const {
    return static_cast<size_t>(sum[1] & ((i64{1} << count_bits_) - 1));
  }
  static constexpr size_t words() { return 2; }
  static void add(u64* bin, GradientSum row) {
    bin[0] += static_cast<u64>(row[0]), bin[1] += static_cast<u64>(row[1]);
  }
  GradientSum total() const { return total_; }
  const GradientSum* table_rows() const { return all_; }
  SumScratch& scratch(const Worker& worker) const { return scratch_[worker.index]; }
  GradientSum row(size_t i) const { return all_[view_.rows[i]]; }

  i64 total_weight() const { return hessian(total_); }
  double weight_unit() const { return gradients_.hessian_unit; }
  i64 weight(size_t i) const { return hessian(row(i)); }

  double score(GradientSum left) const {
    const double a = static_cast<double>(hessian(left)) + l2_;
    const double b = static_cast<double>(total_weight() - hessian(left)) + l2_;
    const double difference =
        static_cast<double>(left[0]) * b - static_cast<double>(total_[0] - left[0]) * a;
    return difference * difference / (a * b);
  }

  // Negative when the l2 penalty on a second leaf outweighs what the split removes.
  double gain(double score) const {
    const double gradient = static_cast<double>(total_[0]),
                 all = static_cast<double>(total_weight());
    const double gain = (score - gradient * gradient * l2_ / (all + l2_)) / (all + 2 * l2_);
    return gain_of_squares(gain);
  }
  // From the fixed-point unit of a gradient squared over a hessian, to that of the loss.
  double gain_of_squares(double squares) const {
    return squares * gradients_.gradient_unit *
           (gradients_.gradient_unit / gradients_.hessian_unit);
  }

  // Categories are ordered by their Newton step, shrunk toward the node's as if by ten more rows.
  // Otherwise the rarest categories would always come first and last.
  i64 order_sum(size_t i, size_t) const { return row(i)[0]; }
  std::pair<i64, i64> prior() const {
    const i64 rows = std::max<i64>(20, static_cast<i64>(view_.size()));
    return {total_[0] / rows * 10, total_weight() / rows * 10};
  }

  class Scan {
   public:
    Scan(const NewtonScorer& node, Buffer<i64>&) : node_(&node) {}

    void move(size_t i) { move_sum(node_->row(i)); }
    void move_sum(GradientSum sum) { gradient_ += sum[0], hessian_and_count_ += sum[1]; }
    void move_bin(const u64* bin) {
      move_sum(GradientSum{static_cast<i64>(bin[0]), static_cast<i64>(bin[1])});
    }
    i64 left_sum() const { return gradient_; }
    i64 left_weight() const { return node_->hessian(left()); }
    size_t left_rows() const { return node_->count(left()); }
    Fraction exact() const { return {}; }

    double score(double) const { return node_->score(left()); }

    std::pair<double, double> values() const {
      const double first = newton_step(left()), second = newton_step(node_->total_ - left());
      if (!node_->refits_leaves_) return {first, second};
      // The bounds apply to the refitted values, which a scan does not know. So it returns the
      // bounds themselves, in the order of the two steps, and only that order is checked.
      const Bounds& bounds = node_->view_.bounds;
      return first < second ? std::pair(bounds.low, bounds.high)
                            : std::pair(bounds.high, bounds.low);
    }

   private:
    GradientSum left() const { return GradientSum{gradient_, hessian_and_count_}; }
    double newton_step(GradientSum side) const {
      const double unit = node_->gradients_.gradient_unit / node_->gradients_.hessian_unit;
      return static_cast<double>(side[0]) /
             (static_cast<double>(node_->hessian(side)) + node_->l2_) * unit;
    }

    const NewtonScorer* node_;
    i64 gradient_ = 0, hessian_and_count_ = 0;
  };

 private:
  const Gradients& gradients_;
  const GradientSum* all_;
  const IndexView& view_;
  const GradientSum total_;
  const int count_bits_;
  const double l2_;
  const bool refits_leaves_;
  SumScratch* const scratch_;
};

}  // namespace vectorforge
