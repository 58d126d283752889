// Gini impurity. A side's weighted impurity is its *mixed pairs* (the weight of ordered pairs of
// rows from different classes) over its weight, and the score is minus the sum for both sides.
#include "../tree/search/search.hpp"
#include "class_counts.hpp"
#include "classification.hpp"
#include "moments.hpp"
#include "several_targets.hpp"
#include "two_classes.hpp"

namespace vectorforge {

namespace {

// `Wide` holds a product of two weights.
template <class Wide>
class GiniScorer : public ClassCounts {
 public:
  bool load(const BuildContext& context, Span<const u32> rows) {
    if (!ClassCounts::load(context, rows)) return false;
    mixed_ = Wide{total_weight_} * total_weight_;
    for (size_t slot = 0; slot < slots_; ++slot) mixed_ -= Wide{totals_[slot]} * totals_[slot];
    return true;
  }

  double gain(double score) const {
    return (impurity(mixed_, total_weight_) + score) * weight_unit_;
  }

  class Scan : public ClassCounts::Scan {
   public:
    Scan(const GiniScorer& node, Buffer<i64>& tallies)
        : ClassCounts::Scan(node, tallies), right_mixed_(node.mixed_) {}

    void move(size_t i) {
      const Row row = rows_[i];
      const i64 left = left_[row.slot], right = totals_[row.slot] - left;
      left_mixed_ += Wide{2 * row.weight} * (left_weight_ - left);
      right_mixed_ -= Wide{2 * row.weight} * (right_weight_ - right);
      left_[row.slot] = left + row.weight;
      left_weight_ += row.weight, right_weight_ -= row.weight;
    }

    void move_bin(const u64* bin) {
      Wide left_squares = 0, right_squares = 0;
      i64 moved = 0;
      for (size_t slot = 0; slot < slots_; ++slot) {
        const i64 weight = static_cast<i64>(bin[slot]);
        const i64 left = left_[slot] += weight, right = totals_[slot] - left;
        left_squares += Wide{left} * left, right_squares += Wide{right} * right;
        moved += weight;
      }
      left_weight_ += moved, right_weight_ -= moved;
      left_mixed_ = Wide{left_weight_} * left_weight_ - left_squares;
      right_mixed_ = Wide{right_weight_} * right_weight_ - right_squares;
    }

    double score(double) const {
      const double left = static_cast<double>(left_weight_);
      const double right = static_cast<double>(right_weight_);
      return -(static_cast<double>(left_mixed_) * right +
               static_cast<double>(right_mixed_) * left) /
             (left * right);
    }

    // Returns the score plus the node's weight, because a Fraction cannot be negative.
    Fraction exact() const {
      if (sizeof(Wide) > sizeof(i64)) return {};
      const i128 left = left_weight_, right = right_weight_;
      return {static_cast<u128>((left + right) * left * right - left_mixed_ * right -
                                right_mixed_ * left),
              static_cast<u64>(left * right)};
    }

    // Adding rows to a side never lowers its weighted impurity, so the score with the bin's rows on
    // neither side bounds every cut in the bin.
    double score_bound(const u64* bin, double) const {
      Wide squares = 0;
      i64 weight = 0;
      for (size_t slot = 0; slot < slots_; ++slot) {
        const i64 beyond = totals_[slot] - left_[slot] - static_cast<i64>(bin[slot]);
        squares += Wide{beyond} * beyond, weight += beyond;
      }
      return -(impurity(left_mixed_, left_weight_) +
               impurity(Wide{weight} * weight - squares, weight)) *
             (1 - 1e-12);
    }

   private:
    Wide left_mixed_ = 0, right_mixed_;
  };

 private:
  static double impurity(Wide mixed, i64 weight) {
    return weight ? static_cast<double>(mixed) / static_cast<double>(weight) : 0;
  }

  Wide mixed_ = 0;
};

// Picks a scorer for each node. Two classes have faster scorers, and most deep nodes have only two
// classes left.
class GiniSplitter : public Splitter {
 public:
  bool best_split(const BuildContext& context, IndexView& view, Worker& worker, Arena& arena,
                  Split& split) override {
    const Span<const u32> rows = view.row_list();
    const auto search = [&](const auto& scorer) {
      return search_node(scorer, context, view, worker, arena, split);
    };
    const bool two = context.sample.classes <= 2;
    if (context.sample.weights.whole) {
      const u32* pairs = context.sample.pairs.data();
      if (two) {
        return two_whole_.load(rows.size, [=](size_t i) { return pairs[rows[i]]; }) &&
               search(two_whole_);
      }
      if (!whole_.load(context, rows)) return false;
      if (whole_.labels().size > 2) return search(whole_);
      const auto pair_at = [&](size_t i) {
        return static_cast<u64>(whole_.weight(i)) << 1 | whole_.row(i).slot;
      };
      return two_whole_.load(rows.size, pair_at) && search(two_whole_);
    }
    if (!two) return any_.load(context, rows) && search(any_);
    if (!two_any_.load(context, rows) || !search(two_any_)) return false;
    split.gain *= 2;  // Gini is twice the variance of 0 and 1
    return true;
  }

 private:
  TwoClasses two_whole_;
  Moments<false> two_any_;
  GiniScorer<i64> whole_;
  GiniScorer<i128> any_;
};

class Gini : public ClassificationCriterion {
 public:
  using ClassificationCriterion::ClassificationCriterion;

  std::unique_ptr<Splitter> make_splitter() const override {
    return std::make_unique<GiniSplitter>();
  }

  std::optional<PlainLoss> plain_loss() const override { return PlainLoss::gini; }

  std::unique_ptr<Splitter> make_joint_splitter() const override {
    return make_joint_counts_splitter(Impurity::gini);
  }

  double impurity(i64 class_weight, i64 total) const override {
    return static_cast<double>(class_weight) *
           (static_cast<double>(total - class_weight) / static_cast<double>(total));
  }
};

}  // namespace

std::unique_ptr<Criterion> make_gini_criterion(CriterionSettings settings) {
  return std::make_unique<Gini>(std::move(settings));
}

}  // namespace vectorforge
