// Entropy, from the fixed-point terms of entropy_terms.hpp.
#include "../tree/search/search.hpp"
#include "class_counts.hpp"
#include "classification.hpp"
#include "entropy_terms.hpp"
#include "several_targets.hpp"

namespace vectorforge {

namespace {

class EntropyScorer : public ClassCounts {
 public:
  bool load(const BuildContext& context, Span<const u32> rows) {
    if (!ClassCounts::load(context, rows)) return false;
    term.start(total_weight_, context.sample.weights.whole);
    terms_ = 0;
    for (size_t slot = 0; slot < slots_; ++slot) terms_ += term(totals_[slot]);
    return true;
  }

  double gain(double score) const {
    const double entropy = static_cast<double>(term(total_weight_) - terms_);
    return (entropy + score) / term.scale() * weight_unit_ * kBitsPerNat;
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
  EntropyTerms term;
  i64 terms_ = 0;
};

class Entropy : public ClassificationCriterion {
 public:
  using ClassificationCriterion::ClassificationCriterion;

  std::unique_ptr<Splitter> make_splitter() const override {
    return std::make_unique<ScorerSplitter<EntropyScorer>>();
  }

  std::optional<PlainLoss> plain_loss() const override { return PlainLoss::entropy; }

  std::unique_ptr<Splitter> make_joint_splitter() const override {
    return make_joint_counts_splitter(Impurity::entropy);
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
