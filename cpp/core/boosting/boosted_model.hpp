// What a boosting fit returns: its trees.
#pragma once

#include "../model/ensemble.hpp"
#include "../objectives/objective.hpp"

namespace vectorforge {

// Collects the trees in order, and refuses one with which a prediction could overflow.
class BoostedModel {
 public:
  // The initial scores are in the objective's unit.
  BoostedModel(const Objective& objective, const Numbers& initial_scores, const Target& target);

  void add(FlatTree tree);
  // Keeps the first `rounds` rounds.
  Ensemble finish(size_t rounds);

 private:
  Ensemble ensemble_;
  // For each output, the lowest and the highest score that any row could get. They are summed in
  // the order that prediction uses, so if both are finite then every prediction is.
  Numbers lowest_, highest_;
};

}  // namespace vectorforge
