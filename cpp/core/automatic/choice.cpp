#include "choice.hpp"

#include "../support/first_equal.hpp"

namespace vectorforge {

namespace {

// A booster on all rows can use this many times the rounds of one on most of them.
constexpr double kMoreRows = 1.2;
// Picking the best of many trials and rounds seldom gives pure noise a t statistic above this.
constexpr double kLuckyT = 2.25;

// Adds, again and again, the trial with which the mean has the least held-out loss (Caruana et al.
// 2004). A trial may be picked more than once. Leaves the scores of the mean in `held`.
std::vector<const Trial*> pick_trials(const std::vector<Trial>& trials, size_t count,
                                      const Holdout& holdout, const Objective& objective,
                                      ScoredRows& held, Worker& worker) {
  std::vector<const Trial*> picked;
  Numbers mean = held.scores;
  const auto include = [&](const Trial& trial) {
    const double share = 1 / static_cast<double>(picked.size() + 1);
    for (size_t i = 0; i < mean.size(); ++i)
      held.scores[i] = mean[i] + (trial.scores[i] - mean[i]) * share;
  };
  while (picked.size() < count) {
    const Trial* best = &trials.front();
    double least = kInfinity;
    for (const Trial& trial : trials) {
      include(trial);
      if (const double loss = holdout.loss(objective, held, worker); loss < least)
        least = loss, best = &trial;
    }
    include(*best);
    mean = held.scores;
    picked.push_back(best);
  }
  return picked;
}

// How many times the variance of the terms' sum exceeds what it would be if related rows were
// independent (Kish 1965). It is 1 if no rows are related.
double design_effect(const Numbers& terms, const Numbers& related) {
  const std::vector<u32> firsts = first_equal(related);
  double mean = 0, alone = 0, together = 0;
  for (const double term : terms) mean += term / static_cast<double>(terms.size());
  Numbers sums(terms.size());
  for (size_t i = 0; i < terms.size(); ++i)
    sums[firsts[i]] += terms[i] - mean, alone += (terms[i] - mean) * (terms[i] - mean);
  for (const double sum : sums) together += sum * sum;
  return together > alone ? together / alone : 1;
}

// How far the held-out scores are better than luck, from 0 to 1. Scores that predict y correlate
// with the gradients of the constant model, `start`. This is the James-Stein shrinkage factor for
// the t statistic of that correlation.
double trust_in(const Numbers& scores, const ScoredRows& start, const Weights& weights,
                const Numbers& related, const Objective& objective) {
  const std::vector<u32> rows = weighted_rows(weights, start.count);
  Numbers terms(related.size());  // what each row adds to the correlation
  double total = 0, weight_squares = 0;
  for (const u32 row : rows) total += weights[row], weight_squares += weights[row] * weights[row];
  double products = 0, score_squares = 0, gradient_squares = 0;
  std::vector<GradientPair> pairs(start.count);
  for (size_t k = 0; k < objective.outputs(); ++k) {
    objective.gradients(start, k, {0, start.count}, pairs.data());
    Numbers moved(&scores[k * start.count], &scores[k * start.count] + start.count);
    for (size_t row = 0; row < start.offsets.size(); ++row)
      moved[row] -= objective.from_model(start.offsets[row]);
    double mean_score = 0, mean_gradient = 0;
    for (const u32 row : rows) {
      mean_score += weights[row] / total * (moved[row] - moved[rows[0]]);
      mean_gradient += weights[row] / total * (pairs[row].gradient - pairs[rows[0]].gradient);
    }
    for (const u32 row : rows) {
      const double share = weights[row] / total, score = moved[row] - moved[rows[0]] - mean_score;
      const double gradient = pairs[row].gradient - pairs[rows[0]].gradient - mean_gradient;
      products -= share * gradient * score;
      if (!terms.empty()) terms[row] -= share * gradient * score;
      score_squares += share * score * score, gradient_squares += share * gradient * gradient;
    }
  }
  if (gradient_squares == 0) return 1;  // Rows that all have one y cannot tell.
  if (!(products > 0 && score_squares > 0)) return 0;
  const double r = std::min(1.0, products / std::sqrt(score_squares) / std::sqrt(gradient_squares));
  const size_t free_scores = objective.link() == Link::softmax ? objective.outputs() - 1 : 1;
  const double count = total * total / weight_squares * static_cast<double>(free_scores) /
                       design_effect(terms, related);
  return std::max(0.0, 1 - kLuckyT * kLuckyT * (1 - r * r) / (count * r * r));
}

Numbers quantile_shifts(const ScoredRows& held, const Weights& weights, const Objective& objective,
                        Worker& worker) {
  Numbers shifts(objective.outputs());
  const std::vector<u32> rows = weighted_rows(weights, held.count);
  WeightedValues residuals;
  for (size_t k = 0; k < objective.quantiles().size(); ++k) {
    weigh_values({rows.data(), rows.size()}, weights, residuals,
                 [&](u32 row) { return objective.residual(held, row, k); });
    shifts[k] = objective.refit_leaf(residuals, k, worker);
  }
  return shifts;
}

size_t scaled_up(size_t count, double factor) {
  return static_cast<size_t>(std::ceil(static_cast<double>(count) * factor));
}

}  // namespace

size_t Effort::most_trees(size_t recipes, size_t folds) const {
  return limits.rounds * recipes * folds +
         boosters * scaled_up(limits.rounds, kMoreRows * slowdown);
}

BoosterOptions PlannedBooster::at(size_t round) const {
  BoosterOptions options = recipe.at(trial_round(round));
  options.learning_rate /= slowdown;
  return options;
}

Choice choose_boosters(BoostingProblem& problem, const std::vector<Recipe>& recipes,
                       const Holdout& holdout, const Effort& effort, Worker& worker) {
  const Objective& objective = *problem.objective;
  if (holdout.parts.empty())
    return {{{recipes.front(), 0, 0, 1, {}}}, {}, Numbers(problem.outputs())};
  std::vector<Trial> trials(recipes.size());
  worker.pool.for_each(worker, trials.size(), [&](Worker& helper, size_t i) {
    trials[i] = run_trial(problem, recipes[i], holdout, effort.limits,
                          problem.seed.derive(Purpose::folds, i + 1), helper);
  });
  ScoredRows held = holdout.start(problem), start = held;
  // The constant is fitted to the held-out rows, since a validation set's y may have drifted.
  set_scores(objective, start, objective.initial_scores(start, holdout.weights, worker));
  update_predictions(objective, start, worker);
  objective.couple(start, holdout.weights);
  const auto picked = pick_trials(trials, effort.boosters, holdout, objective, held, worker);

  // A few heavy rows can hide a pattern that the others show clearly.
  Weights equal = holdout.weights;
  for (double& weight : equal.values) weight = weight > 0;
  const double trust =
      std::max(trust_in(held.scores, start, holdout.weights, holdout.related, objective),
               trust_in(held.scores, start, equal, holdout.related, objective));
  const double stretch = effort.slowdown * (holdout.is_validation() ? 1 : kMoreRows);
  Choice choice;
  for (const Trial* trial : picked) {
    const size_t rounds = scaled_up(trial->rounds, trust);
    choice.boosters.push_back(
        {trial->recipe, scaled_up(rounds, stretch), rounds, effort.slowdown, trial->evaluations});
  }
  if (trust == 0) set_scores(objective, held, problem.initial_scores);
  choice.shifts = trust == 0 || holdout.is_validation()
                      ? Numbers(problem.outputs())
                      : quantile_shifts(held, holdout.weights, objective, worker);
  choice.scores = std::move(held.scores);
  return choice;
}

}  // namespace vectorforge
