// The parameter `metric`: a score of the predictions that takes the place of the loss in early
// stopping.
#pragma once

#include "../metrics/registry.hpp"

namespace vectorforge {

Parameter metric_parameter();

class StoppingMetric {
 public:
  StoppingMetric() = default;  // none
  StoppingMetric(Parameters& parameters, const Objective& objective, const Target& target);

  explicit operator bool() const { return !name_.empty(); }
  const std::string& name() const { return name_; }

  // The metric of the rows of positive weight, whose predictions must be up to date.
  double of(const Objective& objective, const ScoredRows& rows, const Weights& weights) const;
  // That as a number that is 0 at best, and rises as predictions get worse.
  double as_error(double value) const { return classes_ ? 1 - value : value; }

 private:
  std::string name_;
  size_t classes_ = 0;
  int exponent_ = 0;  // see Target::scale_exponent
};

}  // namespace vectorforge
