// Squared error.
#include "../tree/search/search.hpp"
#include "moments.hpp"
#include "regression.hpp"
#include "several_targets.hpp"

namespace vectorforge {

namespace {

class SquaredError : public RegressionCriterion {
 public:
  using RegressionCriterion::RegressionCriterion;

  std::unique_ptr<Splitter> make_splitter() const override {
    return std::make_unique<ScorerSplitter<Moments<true>, Moments<false>>>();
  }

  std::optional<PlainLoss> plain_loss() const override { return PlainLoss::squared_error; }

  std::unique_ptr<Splitter> make_joint_splitter() const override {
    return make_joint_moments_splitter();
  }

  double loss(double target, double prediction) const override {
    const double error = scaled(target) - scaled(prediction);
    return error * error;
  }
  int loss_exponent() const override { return 2 * settings_.target_exponent; }
};

}  // namespace

std::unique_ptr<Criterion> make_squared_error_criterion(CriterionSettings settings) {
  return std::make_unique<SquaredError>(std::move(settings));
}

}  // namespace vectorforge
