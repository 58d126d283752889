// How well a booster did after each round, counting from 0.
#pragma once

#include "stopping_metric.hpp"

namespace vectorforge {

struct Evaluation {
  double loss;        // the mean, in the objective's unit
  double metric = 0;  // if there is one
};

class History {
 public:
  History(const Objective& objective, StoppingMetric metric)
      : objective_(objective), metric_(std::move(metric)) {}

  // These two need the rows' predictions to be up to date. A loss that has overflowed is an error.
  void add_training(const ScoredRows& rows, const Weights& weights, Worker& worker);
  void add_validation(const ScoredRows& rows, const Weights& weights, Worker& worker);

  // Both at once, where the validation rows are among the same rows.
  void add_both(const ScoredRows& rows, const Weights& trained, const Weights& held_out,
                Worker& worker);

  // What early stopping minimises: the validation loss, or else the metric as an error.
  double error(size_t round) const;
  // Shows the latest validation loss beside the progress bar.
  void show(ThreadPool& pool) const;
  void store(Record& results) const { results.add_section("history.", rounds_from(0)); }
  // Shows the latest round to the user's callbacks, and returns whether one of them asks to stop.
  bool call_back(Worker& worker) const;

  std::vector<Evaluation> training, validation;

 private:
  Record rounds_from(size_t first) const;
  void keep_training(double loss, const ScoredRows& rows, const Weights& weights, Worker& worker);
  void keep_validation(double loss, const ScoredRows& rows, const Weights& weights, Worker& worker);

  const Objective& objective_;
  const StoppingMetric metric_;
};

}  // namespace vectorforge
