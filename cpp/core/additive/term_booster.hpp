// One additive model that is advanced a round at a time, on one fold's training rows.
#pragma once

#include "../automatic/problem.hpp"
#include "steps.hpp"

namespace vectorforge {

// The values of each term's cells, for each output. Those of term t are at t * outputs.
struct TermValues {
  Numbers starts;  // the score of each output before any term
  std::vector<Numbers> tables;
};

class TermBooster {
 public:
  // The arguments must outlive it. `terms` may grow between rounds. `monotonic` has a sign for each
  // feature, or nothing.
  TermBooster(const BoostingProblem& problem, const Fold& fold, const std::deque<TermShape>& terms,
              const Numbers& monotonic, Worker& worker);

  // Gives each term in turn a step, which is longer the more it gains against the others.
  void grow(double learning_rate, Worker& worker);
  // Goes back to an earlier state.
  void restore(const TermValues& values, Worker& worker);

  // What a first step of each of these pairs would gain, in multiples of the noise.
  Numbers assess(const std::vector<std::pair<const Axis*, const Axis*>>& pairs, Worker& worker);

  const TermValues& values() const { return values_; }
  // All rows of the table, with their scores.
  const ScoredRows& rows() const { return rows_; }
  // The variance of one row's evidence about a score, times its weight.
  double variance() const { return variance_; }

 private:
  StepScale load_gradients(size_t output);
  double sign_of(const TermShape& term) const;
  double constrain_step(const TermShape& term, const Numbers& table);
  void take_step(const TermShape& term, size_t output, double rate, Numbers& table);

  const std::deque<TermShape>& terms_;
  const Numbers& monotonic_;
  const std::unique_ptr<Objective> objective_;
  const Weights weights_;
  const std::vector<u32>& training_;
  ScoredRows rows_;
  TermValues values_;
  double row_hessian_, variance_ = 0;
  std::vector<GradientPair>
      gradients_;  // weighted, and zero in the rows that it does not learn from
  Numbers gains_;  // the latest of each table
  // By term. One of many categories takes no step until they have once differed beyond chance.
  std::vector<u8> is_admitted_;
  size_t rounds_ = 0;
  StepFinder finder_;
};

}  // namespace vectorforge
