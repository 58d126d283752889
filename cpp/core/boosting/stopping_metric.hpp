// The parameter `metric`: a score of the predictions that takes the place of the loss in early
// stopping.
#pragma once

#include "../metrics/registry.hpp"

namespace vectorforge {

Parameter metric_parameter();

class StoppingMetric {
 public:
  StoppingMetric() = default;  // none
  // The target must outlive it.
  StoppingMetric(Parameters& parameters, const Objective& objective, const Target& target);

  explicit operator bool() const { return !name_.empty(); }
  // As in the history. The user's function is called "metric".
  const std::string& name() const { return name_; }

  // The metric of the rows of positive weight, whose predictions must be up to date.
  double of(const Objective& objective, const ScoredRows& rows, const Weights& weights,
            size_t round, Worker& worker) const;
  // That as a number that rises as predictions get worse.
  double as_error(double value) const;

 private:
  double by_name(const Objective& objective, const ScoredRows& rows, const Weights& weights) const;
  Record user_arguments(const Objective& objective, const ScoredRows& rows,
                        const Weights& weights) const;

  std::string name_;
  const Target* target_ = nullptr;
  const Metric* named_ = nullptr;  // null for the user's function
};

}  // namespace vectorforge
