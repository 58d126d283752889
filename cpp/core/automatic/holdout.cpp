#include "holdout.hpp"

#include "../resampling/groups.hpp"

namespace vectorforge {

Holdout::Holdout(const BoostingProblem& problem, std::vector<Fold> folds)
    : parts(std::move(folds)) {
  const Target& target = problem.labels.target();
  const ScoredRows& all = problem.start;
  const Weights& all_weights = problem.data.weights;
  weights = {{}, all_weights.whole, all_weights.exponent};
  for (const Fold& fold : parts) {
    for (const u32 row : fold.held_out) {
      target.is_classification() ? class_of_.push_back(target.class_of[row])
                                 : values_.push_back(target.values()[row]);
      if (!all.offsets.empty()) offsets_.push_back(all.offsets[row]);
      if (all.events) events_.push_back(all.events[row]);
      if (!all_weights.values.empty()) weights.values.push_back(all_weights[row]);
    }
    starts_.push_back(starts_.back() + fold.held_out.size());
    rows_.insert(rows_.end(), fold.held_out.begin(), fold.held_out.end());
  }
  related = related_rows(problem.labels, rows_), groups_ = pick(problem.labels.queries(), rows_);
}

ScoredRows Holdout::start(const BoostingProblem& problem) const {
  ScoredRows held =
      validation_ ? validation_->rows
                  : ScoredRows{starts_.back(), values_.data(), class_of_.data(), {}, {}, offsets_};
  if (!events_.empty()) held.set_events(events_.data());
  if (!validation_) {
    held.groups = groups_.data(), held.trace = pick(problem.start.trace, rows_);
    held.table = &problem.start, held.positions = rows_.data();
  }
  set_scores(*problem.objective, held, problem.initial_scores);
  return held;
}

void Holdout::update(size_t fold, const Stepper& booster, const std::vector<FlatTree>& trees,
                     const Objective& objective, ScoredRows& held, Worker& worker) const {
  if (validation_) return add_round(trees, validation_->table, objective, held, worker);
  copy_scores(fold, booster.rows(), held);
}

void Holdout::copy_scores(size_t fold, const ScoredRows& all, ScoredRows& held) const {
  for (size_t k = 0; k < all.scores.size() / all.count; ++k) {
    double* out = held.scores.data() + k * held.count + starts_[fold];
    for (const u32 row : parts[fold].held_out) *out++ = all.scores[k * all.count + row];
  }
  // That saves a call of the user's loss function.
  for (size_t i = starts_[fold]; !all.trace.empty() && i < starts_[fold + 1]; ++i)
    held.trace[i] = all.trace[rows_[i]];
}

double Holdout::loss(const Objective& objective, ScoredRows& held, Worker& worker) const {
  update_predictions(objective, held, worker);
  return mean_loss(objective, held, weights, worker);
}

Numbers Holdout::predictions(const BoostingProblem& problem, const Numbers& scores,
                             Worker& worker) const {
  const Objective& objective = *problem.objective;
  ScoredRows held = start(problem);
  held.scores = scores;
  update_predictions(objective, held, worker);
  Numbers by_row(problem.start.count, kMissing);
  for (size_t i = 0; i < rows_.size(); ++i)
    by_row[rows_[i]] =
        held.predictions.empty() ? objective.to_model(scores[i]) : held.predictions[i];
  return by_row;
}

}  // namespace vectorforge
