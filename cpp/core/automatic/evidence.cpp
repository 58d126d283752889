#include "evidence.hpp"

#include "../support/first_equal.hpp"

namespace vectorforge {

namespace {

// Picking the best of many trials and rounds seldom gives pure noise a t statistic above this.
constexpr double kLuckyT = 2.25;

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

}  // namespace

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

// A row's change in loss is about the change in its score times its gradient halfway between.
double advantage(const Numbers& scores, const Numbers& others, const BoostingProblem& problem,
                 const Holdout& holdout, Worker& worker) {
  const Objective& objective = *problem.objective;
  ScoredRows halfway = holdout.start(problem);
  for (size_t i = 0; i < scores.size(); ++i) halfway.scores[i] = scores[i] / 2 + others[i] / 2;
  update_predictions(objective, halfway, worker);
  objective.couple(halfway, holdout.weights, worker);
  Numbers gains(halfway.count);
  std::vector<GradientPair> pairs(halfway.count);
  for (size_t k = 0; k < objective.outputs(); ++k) {
    objective.gradients(halfway, k, {0, halfway.count}, pairs.data());
    for (const u32 row : weighted_rows(holdout.weights, halfway.count)) {
      const size_t i = k * halfway.count + row;
      gains[row] += holdout.weights[row] * pairs[row].gradient * (others[i] - scores[i]);
    }
  }
  double sum = 0, squares = 0;
  for (const double gain : gains) sum += gain, squares += gain * gain;
  return sum /
         std::sqrt(squares * (holdout.related.empty() ? 1 : design_effect(gains, holdout.related)));
}

}  // namespace vectorforge
