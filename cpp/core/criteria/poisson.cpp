// Half the Poisson deviance. A child whose targets are all zero would predict zero, and is illegal.
#include "poisson.hpp"

#include "../tree/search/search.hpp"
#include "moments.hpp"
#include "regression.hpp"

namespace vectorforge {

namespace {

// The score is the gain times the node's weight and mean. In that unit the squared-error score is
// an upper bound on it. That bound serves the histogram search, and rules out most cuts before any
// logarithm is taken.
template <bool Whole>
class PoissonScorer : public Moments<Whole> {
 public:
  static constexpr bool kSwept = false;

  // No positive target is rounded to zero, so a child of tiny targets is not mistaken for one of
  // zeros.
  bool load(const BuildContext& context, Span<const u32> rows) {
    return Moments<Whole>::load(context, rows, /*keeps_positive=*/true);
  }

  double gain(double score) const {
    return this->in_loss_units_(score / sum() * this->weight_unit_);
  }

  class Scan : public Moments<Whole>::Scan {
   public:
    using Moments<Whole>::Scan::Scan;

    double score(double score_to_beat) const {
      const PoissonScorer& node = static_cast<const PoissonScorer&>(*this->node_);
      if (node.origin_ == 0 && (this->target_ == 0 || this->target_ == node.total_target_)) {
        return -kInfinity;
      }
      if (Moments<Whole>::Scan::score(score_to_beat) * (1 + 1e-9) < score_to_beat)
        return -kInfinity;
      const double left = this->left(), right = this->right(), sum = node.sum();
      const double excess = this->difference() / sum;
      return sum * node.level() *
             (left * relative_deviance(excess / left) + right * relative_deviance(-excess / right));
    }
  };

 private:
  double level() const { return this->origin_ + this->mean_; }
  double sum() const { return level() * static_cast<double>(this->total_weight_); }
};

class Poisson : public RegressionCriterion {
 public:
  using RegressionCriterion::RegressionCriterion;

  void configure(Parameters&, const Target& target) override { check_training_counts(target); }

  std::unique_ptr<Splitter> make_splitter() const override {
    return std::make_unique<ScorerSplitter<PoissonScorer<true>, PoissonScorer<false>>>();
  }

  double loss(double target, double prediction) const override {
    return half_poisson_deviance(scaled(target), scaled(prediction));
  }
};

}  // namespace

double half_poisson_deviance(double target, double prediction) {
  const double mean = std::max(prediction, target * 0x1p-200);
  return mean > 0 ? mean * relative_deviance((target - prediction) / mean) : 0;
}

void check_counts(const Target& target) {
  if (target.lowest < 0) target.reject_lowest("the Poisson loss", "not negative");
}

void check_training_counts(const Target& target) {
  check_counts(target);
  if (target.highest <= 0) throw InputError("the Poisson loss needs some y above 0, but all are 0");
}

std::unique_ptr<Criterion> make_poisson_criterion(CriterionSettings settings) {
  return std::make_unique<Poisson>(std::move(settings));
}

}  // namespace vectorforge
