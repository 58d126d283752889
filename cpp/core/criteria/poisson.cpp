// Half the Poisson deviance. A child whose targets are all zero would predict zero, and is illegal.
#include "../tree/search/search.hpp"
#include "moments.hpp"

namespace vectorforge {

namespace {

// The score is the gain times the node's weight and mean. In that unit the squared-error score is
// never below it, which lends it a score_bound and spares most cuts their logarithms.
template <bool Whole>
class Poisson : public Moments<Whole> {
 public:
  static constexpr bool kSwept = false;

  double gain(double score) const {
    return this->in_loss_units_(score / sum() * this->weight_unit_);
  }

  class Scan : public Moments<Whole>::Scan {
   public:
    using Moments<Whole>::Scan::Scan;

    double score(double score_to_beat) const {
      const Poisson& node = static_cast<const Poisson&>(*this->node_);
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

}  // namespace

std::unique_ptr<Splitter> make_poisson_splitter() {
  return std::make_unique<CriterionSplitter<Poisson<true>, Poisson<false>>>();
}

}  // namespace vectorforge
