// The rows on which automatic boosting compares its candidates.
#pragma once

#include "../boosting/problem.hpp"
#include "../boosting/validation.hpp"

namespace vectorforge {

class Holdout {
 public:
  // Deals the rows into `count` folds that are alike in y, and holds out the first `used` in turn.
  static Holdout folds(const BoostingProblem& problem, size_t count, size_t used);
  // Learns from every row, and scores the user's validation set, which must outlive the result.
  static Holdout of(const BoostingProblem& problem, const ValidationSet& validation);

  // The held-out rows of all folds in turn, at the initial scores.
  ScoredRows start(const BoostingProblem& problem) const;

  // Brings the scores of one fold's rows up to date, after its booster has grown these trees.
  void update(size_t fold, const FoldBooster& booster, const std::vector<FlatTree>& trees,
              const Objective& objective, ScoredRows& held, Worker& worker) const;

  double loss(const Objective& objective, ScoredRows& held, Worker& worker) const;

  // For the folds of a regression, what those scores predict for each row of the table, or NaN.
  Numbers predictions(const BoostingProblem& problem, const Numbers& scores, Worker& worker) const;

  bool is_validation() const { return validation_; }

  std::vector<Fold> parts;
  Weights weights;  // of the held-out rows

 private:
  const ValidationSet* validation_ = nullptr;
  std::vector<size_t> starts_{0};  // where each fold's rows begin among the held-out rows
  Numbers values_, offsets_, events_;
  std::vector<u32> class_of_;
};

}  // namespace vectorforge
