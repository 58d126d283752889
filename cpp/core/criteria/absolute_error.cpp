// Absolute error, which is twice the pinball loss of the median.
#include "quantile.hpp"

namespace vectorforge {

namespace {

class AbsoluteError : public QuantileCriterion {
 public:
  using QuantileCriterion::QuantileCriterion;

  std::unique_ptr<Splitter> make_splitter() const override { return make_pinball_splitter(1); }

  double loss(double target, double prediction) const override {
    return std::fabs(scaled(target) - scaled(prediction));
  }
};

}  // namespace

std::unique_ptr<Criterion> make_absolute_error_criterion(CriterionSettings settings) {
  return std::make_unique<AbsoluteError>(std::move(settings));
}

}  // namespace vectorforge
