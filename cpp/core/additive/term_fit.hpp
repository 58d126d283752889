// The fit of an additive model's terms: first the features, and then the pairs that help.
#pragma once

#include "../automatic/holdout.hpp"
#include "../boosting/rounds.hpp"
#include "centring.hpp"

namespace vectorforge {

struct AdditiveOptions {
  std::optional<size_t> pairs;  // nothing to choose them
  double learning_rate;
  Numbers monotonic;
};

// A booster for each fold learns in step, until the held-out loss stops falling.
class TermFit {
 public:
  // The arguments must outlive it.
  TermFit(const BoostingProblem& problem, const AdditiveOptions& options, Worker& worker);

  // The held-out rows of all folds in turn, each with its own fold's score.
  ScoredRows held_out_scores(const std::vector<TermValues>& of_folds) const;

  std::deque<Axis> axes;  // one for each feature that varies, and then those of the pairs
  std::deque<TermShape> terms;
  std::vector<CellTotals> totals;  // of each term
  Holdout holdout;
  std::vector<TermValues> by_fold;  // centred, as are the next
  // The mean of those. With times it is instead grown on all rows, for as many rounds.
  TermValues values;
  double variance = 0;  // see TermBooster
  // The held-out losses with no terms, with those of single features, and with all. There are none
  // if no rows could be held out.
  Numbers losses;

 private:
  // The boosters at the best round of a stretch of rounds.
  struct Stage {
    std::vector<TermValues> values;
    double first_loss, last_loss;
    size_t rounds;
  };

  void fit_terms(Worker& worker);
  Stage run_stage(StoppingRule rule, Worker& worker);
  void restore(const std::vector<TermValues>& state, Worker& worker);
  void add_pairs(Worker& worker);
  void merge_folds();
  void add_term(size_t t, double sign, const std::vector<TermValues>& of_folds,
                ScoredRows& held) const;
  void drop_idle_terms(Worker& worker);
  void calibrate_quantiles(Worker& worker);

  const BoostingProblem& problem_;
  const AdditiveOptions& options_;
  std::deque<TermBooster> boosters_;
};

}  // namespace vectorforge
