// What the several boosters of an automatic fit, or of an additive model, have in common.
#pragma once

#include "../boosting/derived_tables.hpp"
#include "../boosting/recipe.hpp"
#include "../boosting/stepper.hpp"
#include "../boosting/stopping_metric.hpp"

#include <deque>

namespace vectorforge {

struct BoostingProblem {
  BoostingProblem(const Table& table, const Schema& schema, const Labels& row_labels,
                  NewObjective make, size_t max_bins, Random random, ThreadPool& pool)
      : labels(row_labels),
        data(table, schema, labels, std::move(make), max_bins, nullptr, pool),
        all(Fold::of_all(data.weights, table.rows)),
        seed(random),
        objective(data.new_objective()),
        start(scored_rows(labels)),
        initial_scores(objective->initial_scores(start, data.weights, pool.caller())) {
    set_scores(*objective, start, initial_scores);
    refresh(*objective, start, data.weights, pool.caller());
  }

  size_t outputs() const { return initial_scores.size(); }
  // Deals the rows into `count` folds, and returns `used` of them.
  std::vector<Fold> folds(size_t count, size_t used, Worker& worker) const {
    return Folds(labels, data.weights, count, used, Dealing::stratified, seed, worker).all();
  }

  // What a booster of that recipe is grown on: on all rows, or in a fold of the search.
  BoostingData& data_for(const Recipe& recipe, size_t fold = kUnlimited) {
    if (!recipe.has_searched) return *simple;
    return fold < by_fold.size() ? by_fold[fold] : data;
  }

  const Labels& labels;
  BoostingData data;
  // The binned forms of the DerivedTables of these names.
  std::optional<BoostingData> simple;
  std::deque<BoostingData> by_fold;
  const Fold all;
  const Random seed;
  const std::unique_ptr<Objective> objective;  // it stays as it is at the initial scores
  ScoredRows start;                            // every row at the initial scores
  const Numbers initial_scores;
  StoppingMetric metric;
  const double* balanced_to = nullptr;  // see Balance
  bool shows_losses = false;            // beside the progress bar
  bool calls_back = false;              // in the rounds of the final model
};

}  // namespace vectorforge
