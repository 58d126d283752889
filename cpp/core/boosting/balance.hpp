// Making a booster's predictions add up to the observed total.
//
// Under a log link, boosting that stops early leaves the total short, by a tenth for claim costs.
// Squared error loses the part of the total that tame_extremes cut off. One constant, added to the
// last round that is kept, puts it back.
#pragma once

#include "../model/ensemble.hpp"
#include "history.hpp"

namespace vectorforge {

class Balance {
 public:
  // `observed` is each row's y as the user gave it. A null one turns the balance off.
  Balance(const Objective& objective, const double* observed)
      : objective_(objective), observed_(observed) {}

  // Notes the training rows after a round that is the best so far.
  void note(const ScoredRows& rows) {
    if (observed_) kept_ = rows;
  }
  // Shifts the last tree of the ensemble, and its round's training loss with it.
  void apply(const Weights& weights, Ensemble& ensemble, History& history, Worker& worker);

 private:
  const Objective& objective_;
  const double* observed_;
  ScoredRows kept_;
};

}  // namespace vectorforge
