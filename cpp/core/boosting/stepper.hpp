// One booster that is advanced a round at a time. Every kind of boosting fit grows its trees so.
#pragma once

#include "../resampling/folds.hpp"
#include "booster.hpp"

namespace vectorforge {

// It learns from a fold's training rows alone, and keeps the scores of its held-out rows too.
class Stepper {
 public:
  // The data and the fold must outlive it. Without `initial_scores`, it starts from the best
  // constant for the training rows. If it `is_alone`, no other stepper is at work meanwhile.
  Stepper(BoostingData& data, const Fold& fold, Numbers initial_scores, Random random,
          bool is_alone, Worker& worker);

  // Draws `row_share` of the training rows, grows a tree for each output on them, and returns
  // those.
  std::vector<FlatTree> grow(const BoosterOptions& options, double row_share, Worker& worker);
  // Takes the trees of an earlier fit for the next round, as if it had grown them.
  void replay(const std::vector<FlatTree>& trees, Worker& worker);

  // Takes the scores that replaying that many rounds would give.
  void resume(const Numbers& scores, size_t rounds, Worker& worker);

  // The rows that the next round will draw. They last until the next call.
  RoundRows next_draw(double row_share, Worker& worker);

  const Objective& objective() const { return *objective_; }
  const Numbers& initial_scores() const { return initial_scores_; }
  // All rows of the table. The scores and the predictions of the fold's rows are up to date.
  const ScoredRows& rows() const { return rows_; }
  const Weights& training_weights() const { return weights_; }
  size_t population() const { return population_; }  // the training rows on all shards

 private:
  void finish_round(Worker& worker);

  BoostingData& data_;
  const Fold& fold_;
  const size_t population_, earlier_rows_;  // the latter are those on the shards before this one
  const Random random_;
  const std::unique_ptr<Objective> objective_;
  const Weights weights_;
  Numbers initial_scores_;
  ScoredRows rows_;
  std::optional<Booster> booster_;
  Buffer<u32> drawn_;
  size_t rounds_ = 0;
};

}  // namespace vectorforge
