#include "holdout.hpp"

namespace vectorforge {

Holdout Holdout::folds(const BoostingProblem& problem, size_t count, size_t used) {
  const Target& target = problem.target;
  std::vector<u32> order = problem.rows;
  Random random = problem.seed.derive(Purpose::folds);
  random.shuffle(Span<u32>{order.data(), order.size()});
  const ScoredRows& all = problem.start;
  const auto key = [&](u32 row) {
    return std::pair(all.events ? all.events[row] : 0, target.at(row));
  };
  std::stable_sort(order.begin(), order.end(), [&](u32 a, u32 b) { return key(a) < key(b); });
  // Each run of `count` rows is dealt from a random fold on, so that no fold has the lower y.
  count = std::min(count, order.size());
  std::vector<u32> fold_of(problem.start.count);
  for (size_t i = 0, first = 0; i < order.size(); ++i) {
    if (i % count == 0) first = random.below(count);
    fold_of[order[i]] = static_cast<u32>((first + i) % count);
  }

  Holdout holdout;
  holdout.parts.resize(count < 2 ? 0 : std::min(used, count));
  holdout.weights = {{}, problem.weights.whole, problem.weights.exponent};
  for (size_t k = 0; k < holdout.parts.size(); ++k) {
    Fold& fold = holdout.parts[k];
    for (const u32 row : problem.rows)
      (fold_of[row] == k ? fold.held_out : fold.training).push_back(row);
    for (const u32 row : fold.held_out) {
      target.is_classification() ? holdout.class_of_.push_back(target.class_of[row])
                                 : holdout.values_.push_back(target.values()[row]);
      if (!all.offsets.empty()) holdout.offsets_.push_back(all.offsets[row]);
      if (all.events) holdout.events_.push_back(all.events[row]);
      if (!problem.weights.values.empty()) holdout.weights.values.push_back(problem.weights[row]);
    }
    holdout.starts_.push_back(holdout.starts_.back() + fold.held_out.size());
  }
  return holdout;
}

Holdout Holdout::of(const BoostingProblem& problem, const ValidationSet& validation) {
  Holdout holdout;
  holdout.parts = {{problem.rows, {}}};
  holdout.weights = validation.weights, holdout.validation_ = &validation;
  return holdout;
}

ScoredRows Holdout::start(const BoostingProblem& problem) const {
  ScoredRows held =
      validation_ ? validation_->rows
                  : ScoredRows{starts_.back(), values_.data(), class_of_.data(), {}, {}, offsets_};
  if (!events_.empty()) held.set_events(events_.data());
  set_scores(*problem.objective, held, problem.initial_scores);
  return held;
}

void Holdout::update(size_t fold, const FoldBooster& booster, const std::vector<FlatTree>& trees,
                     const Objective& objective, ScoredRows& held, Worker& worker) const {
  if (validation_) return add_round(trees, validation_->table, objective, held, worker);
  const ScoredRows& all = booster.rows();
  for (size_t k = 0; k < trees.size(); ++k) {
    double* out = held.scores.data() + k * held.count + starts_[fold];
    for (const u32 row : parts[fold].held_out) *out++ = all.scores[k * all.count + row];
  }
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
  size_t i = 0;
  for (const Fold& fold : parts) {
    for (const u32 row : fold.held_out) {
      by_row[row] = held.predictions.empty() ? objective.to_model(scores[i]) : held.predictions[i];
      ++i;
    }
  }
  return by_row;
}

}  // namespace vectorforge
