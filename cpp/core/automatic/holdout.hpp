// The held-out rows on which automatic boosting compares its candidates, and their scores.
#pragma once

#include "../boosting/validation.hpp"
#include "problem.hpp"

namespace vectorforge {

class Holdout {
 public:
  Holdout(const BoostingProblem& problem, std::vector<Fold> folds);
  // Learns from every row, and scores the user's validation set, which must outlive this.
  Holdout(const BoostingProblem& problem, const ValidationSet& validation)
      : parts{problem.all}, weights(validation.weights), validation_(&validation) {}

  // The held-out rows of all folds in turn, at the initial scores.
  ScoredRows start(const BoostingProblem& problem) const;

  // Brings the scores of one fold's rows up to date, after its booster has grown these trees.
  void update(size_t fold, const Stepper& booster, const std::vector<FlatTree>& trees,
              const Objective& objective, ScoredRows& held, Worker& worker) const;

  // The same for a fold that is not a validation set, from the scores of all rows.
  void copy_scores(size_t fold, const ScoredRows& all, ScoredRows& held) const;

  double loss(const Objective& objective, ScoredRows& held, Worker& worker) const;

  // For the folds of a regression, what those scores predict for each row of the table, or NaN.
  Numbers predictions(const BoostingProblem& problem, const Numbers& scores, Worker& worker) const;

  bool is_validation() const { return validation_; }

  std::vector<Fold> parts;
  Weights weights;  // of the held-out rows
  Numbers related;  // their related_rows

 private:
  const ValidationSet* validation_ = nullptr;
  std::vector<size_t> starts_{0};  // where each fold's rows begin among the held-out rows
  Numbers values_, offsets_, events_, groups_;
  std::vector<u32> rows_, class_of_;
};

}  // namespace vectorforge
