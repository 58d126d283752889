// Entropy. A side's weighted entropy is f(weight) minus the sum of f(class weight), for f(x) = x
// log x. Each f is rounded to fixed point, so the sum does not depend on the order in which rows
// were moved.
#include "../tree/search/search.hpp"
#include "class_counts.hpp"
#include "classification.hpp"

namespace vectorforge {

namespace {

constexpr double kBitsPerNat = 1.4426950408889634;

class EntropyScorer : public ClassCounts {
 public:
  bool load(const BuildContext& context, Span<const u32> rows) {
    if (!ClassCounts::load(context, rows)) return false;
    const double total = static_cast<double>(total_weight_);
    // Large weights are taken relative to the node's, which keeps the logarithms small.
    const bool whole = context.sample.weights.whole;
    base_ = whole ? 1 : 1 / total;
    scale_ = std::ldexp(1, 56 - bit_width(static_cast<u64>(total_weight_)));
    tabled_ = whole ? std::min<size_t>(static_cast<size_t>(total_weight_), 1 << 16) : 0;
    for (size_t x = table_.size(); x <= tabled_; ++x) {
      table_.push_back(static_cast<double>(x) * portable_log(static_cast<double>(x)));
    }
    terms_ = 0;
    for (size_t slot = 0; slot < slots_; ++slot) terms_ += term(totals_[slot]);
    return true;
  }

  double gain(double score) const {
    const double entropy = static_cast<double>(term(total_weight_) - terms_);
    return (entropy + score) / scale_ * weight_unit_ * kBitsPerNat;
  }

  class Scan : public ClassCounts::Scan {
   public:
    Scan(const EntropyScorer& node, Buffer<i64>& tallies)
        : ClassCounts::Scan(node, tallies), node_(&node), terms_(node.terms_) {}

    void move(size_t i) { shift(rows_[i].slot, rows_[i].weight); }
    void move_bin(const u64* bin) {
      for (size_t slot = 0; slot < slots_; ++slot) {
        if (bin[slot]) shift(slot, static_cast<i64>(bin[slot]));
      }
    }

    double score(double) const {
      return static_cast<double>(terms_ - node_->term(left_weight_) - node_->term(right_weight_));
    }
    Fraction exact() const { return {}; }

    // Adding rows to a side never lowers its weighted entropy, so the score with the bin's rows on
    // neither side bounds every cut in the bin.
    double score_bound(const u64* bin, double) const {
      i64 terms = terms_, beyond = right_weight_;
      for (size_t slot = 0; slot < slots_; ++slot) {
        const i64 weight = static_cast<i64>(bin[slot]), right = totals_[slot] - left_[slot];
        if (weight) terms += node_->term(right - weight) - node_->term(right), beyond -= weight;
      }
      const double rounding = 0x1p16 + 4 * static_cast<double>(slots_);
      return static_cast<double>(terms - node_->term(left_weight_) - node_->term(beyond)) +
             rounding;
    }

   private:
    void shift(size_t slot, i64 weight) {
      const i64 left = left_[slot], right = totals_[slot] - left;
      terms_ += node_->term(left + weight) - node_->term(left) + node_->term(right - weight) -
                node_->term(right);
      left_[slot] = left + weight;
      left_weight_ += weight, right_weight_ -= weight;
    }

    const EntropyScorer* node_;
    i64 terms_;  // the sum of f(class weight) over both sides
  };

 private:
  i64 term(i64 weight) const {
    const double x = static_cast<double>(weight);
    const size_t index = static_cast<size_t>(weight);
    return static_cast<i64>((index <= tabled_ ? table_[index] : x * portable_log(x * base_)) *
                            scale_);
  }

  Numbers table_{0};
  size_t tabled_ = 0;
  double base_ = 1, scale_ = 1;
  i64 terms_ = 0;
};

class Entropy : public ClassificationCriterion {
 public:
  using ClassificationCriterion::ClassificationCriterion;

  std::unique_ptr<Splitter> make_splitter() const override {
    return std::make_unique<ScorerSplitter<EntropyScorer>>();
  }

  double impurity(i64 class_weight, i64 total) const override {
    const double weight = static_cast<double>(class_weight);
    return weight * portable_log(static_cast<double>(total) / weight) * kBitsPerNat;
  }
};

}  // namespace

std::unique_ptr<Criterion> make_entropy_criterion(CriterionSettings settings) {
  return std::make_unique<Entropy>(std::move(settings));
}

}  // namespace vectorforge
