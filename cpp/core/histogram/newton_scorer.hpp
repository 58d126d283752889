// The scorer of boosted trees. tree/search/scorer.hpp describes the interface.
#pragma once

#include "../tree/node.hpp"
#include "../tree/search/scorer.hpp"
#include "gradients.hpp"
#include "scratch.hpp"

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
        layout_(gradients.layout),
        l2_(std::min(l2 / gradients.hessian_unit, 0x1p200)),
        refits_leaves_(refits_leaves),
        scratch_(scratch) {}

  // Whether every row has the same ratio of gradient to hessian, so that no split can gain.
  bool is_pure() const {
    for (size_t i = 0; i < view_.rows.size; ++i) {
      if (i128{row(i).gradient()} * total_weight() != i128{total_.gradient()} * hessian(row(i)))
        return false;
    }
    return true;
  }

  i64 hessian(GradientSum sum) const { return layout_.hessian(sum); }
  size_t count(GradientSum sum) const { return layout_.rows(sum); }
  static constexpr size_t words() { return GradientSum::kWords; }
  static void add(u64* bin, GradientSum row) { (GradientSum::load(bin) + row).store(bin); }
  GradientSum total() const { return total_; }
  RowSums table_rows() const { return all_; }
  SumScratch& scratch(const Worker& worker) const { return scratch_[worker.index]; }
  GradientSum row(size_t i) const { return all_[view_.rows[i]]; }

  i64 total_weight() const { return hessian(total_); }
  double weight_unit() const { return gradients_.hessian_unit; }
  i64 weight(size_t i) const { return hessian(row(i)); }

  double score(GradientSum left) const {
    const double a = static_cast<double>(hessian(left)) + l2_;
    const double b = static_cast<double>(total_weight() - hessian(left)) + l2_;
    const double difference = static_cast<double>(left.gradient()) * b -
                              static_cast<double>(total_.gradient() - left.gradient()) * a;
    return difference * difference / (a * b);
  }

  // What Kernels::score_cuts needs to give the same scores.
  CutScoring cut_scoring(GradientSum held_back) const {
    CutScoring scoring{{}, total_.gradient(), total_weight(), layout_.hessian_shift(), l2_};
    held_back.store(scoring.held_back);
    return scoring;
  }

  // Negative when the l2 penalty on a second leaf outweighs what the split removes.
  double gain(double score) const {
    const double gradient = static_cast<double>(total_.gradient()),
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
  i64 order_sum(size_t i, size_t) const { return row(i).gradient(); }
  std::pair<i64, i64> prior() const {
    const i64 rows = std::max<i64>(20, static_cast<i64>(view_.size()));
    return {total_.gradient() / rows * 10, total_weight() / rows * 10};
  }

  class Scan {
   public:
    Scan(const NewtonScorer& node, Buffer<i64>&) : node_(&node) {}

    void move(size_t i) { move_sum(node_->row(i)); }
    void move_sum(GradientSum sum) { left_ += sum; }
    void move_bin(const u64* bin) { move_sum(GradientSum::load(bin)); }
    i64 left_sum() const { return left_.gradient(); }
    i64 left_weight() const { return node_->hessian(left_); }
    size_t left_rows() const { return node_->count(left_); }
    Fraction exact() const { return {}; }

    double score(double) const { return node_->score(left_); }

    std::pair<double, double> values() const {
      const double first = newton_step(left_), second = newton_step(node_->total_ - left_);
      if (!node_->refits_leaves_) return {first, second};
      // The bounds apply to the refitted values, which a scan does not know. So it returns the
      // bounds themselves, in the order of the two steps, and only that order is checked.
      const Bounds& bounds = node_->view_.bounds;
      return first < second ? std::pair(bounds.low, bounds.high)
                            : std::pair(bounds.high, bounds.low);
    }

   private:
    double newton_step(GradientSum side) const {
      const double unit = node_->gradients_.gradient_unit / node_->gradients_.hessian_unit;
      return static_cast<double>(side.gradient()) /
             (static_cast<double>(node_->hessian(side)) + node_->l2_) * unit;
    }

    const NewtonScorer* node_;
    GradientSum left_{};
  };

 private:
  const Gradients& gradients_;
  const RowSums all_;
  const IndexView& view_;
  const GradientSum total_;
  const GradientSum::Layout layout_;
  const double l2_;
  const bool refits_leaves_;
  SumScratch* const scratch_;
};

}  // namespace vectorforge
