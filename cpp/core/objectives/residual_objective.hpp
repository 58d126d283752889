#pragma once

#include "objective.hpp"

namespace vectorforge {

// The base of regression losses that depend only on the residual, y minus the score. It supplies
// the loops over rows. `Loss` is the derived class, which defines for one row:
//
//   double loss(double residual) const
//   GradientPair derivatives(double residual) const    with respect to the score
template <class Loss>
class ResidualObjective : public Objective {
 public:
  void gradients(const ScoredRows& rows, size_t, RowRange range, GradientPair* out) const final {
    for (size_t row = range.begin; row < range.end; ++row) {
      *out++ = derived().derivatives(residual(rows, row));
    }
  }

  double sum_losses(const ScoredRows& rows, const Weights& weights, RowRange range) const final {
    return sum_weighted(weights, range,
                        [&](size_t row) { return derived().loss(residual(rows, row)); });
  }

 protected:
  // The loss is in the unit of y to the power `degree`: 2 for squared error, 1 for absolute error.
  ResidualObjective(const Target& target, int degree)
      : Objective(target, Link::identity, 1,
                  {target.scale_exponent(), degree * target.scale_exponent(), 0}) {}

 private:
  const Loss& derived() const { return static_cast<const Loss&>(*this); }
};

}  // namespace vectorforge
