// What the several boosters of an automatic fit have in common, and one such booster.
#pragma once

#include "recipe.hpp"
#include "stopping_metric.hpp"

namespace vectorforge {

struct BoostingProblem {
  using MakeObjective = std::function<std::unique_ptr<Objective>()>;

  BoostingProblem(const Table& table, const Schema& schema, const Labels& labels,
                  MakeObjective make, size_t max_bins, Random random, ThreadPool& pool,
                  const ShardBins* binned = nullptr);

  // Each booster needs an objective of its own. Any thread may call this.
  std::unique_ptr<Objective> new_objective();
  size_t outputs() const { return initial_scores.size(); }

  const Target& target;
  const Weights weights;
  const std::vector<u32> rows;  // those of positive weight
  const Random seed;
  const std::unique_ptr<Objective> objective;  // it stays as it is at the initial scores
  ScoredRows start;                            // every row at the initial scores
  const Numbers initial_scores;
  BoostingData data;
  StoppingMetric metric;
  bool shows_losses = false;  // beside the progress bar

 private:
  const MakeObjective make_;
  std::mutex mutex_;
};

// The rows that a booster learns from, and those that it only scores.
struct Fold {
  std::vector<u32> training, held_out;
};

// A booster with its own scores, which draws its rows from one fold.
class FoldBooster {
 public:
  // The fold must outlive it.
  FoldBooster(BoostingProblem& problem, const Fold& fold, Random random, Worker& worker);

  // Each training row has a chance of `row_share` to be drawn. Returns a tree for each output.
  std::vector<FlatTree> grow_round(const BoosterOptions& options, double row_share, Worker& worker);
  const ScoredRows& rows() const { return rows_; }

 private:
  void draw_rows(double share, Random random);

  const Fold& fold_;
  const bool is_sparse_;
  const Weights& weights_;
  // If rows' losses depend on each other, these leave the held-out rows out of the others'
  // gradients.
  std::optional<Weights> training_weights_;
  const Random random_;
  const std::unique_ptr<Objective> objective_;
  ScoredRows rows_;
  Booster booster_;
  RoundRows drawn_;
  size_t rounds_ = 0;
};

}  // namespace vectorforge
