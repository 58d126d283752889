#pragma once

#include "../model/ensemble.hpp"
#include "../support/arithmetic.hpp"

namespace vectorforge {

// Minus the first derivative of a row's weighted loss, and the second.
struct GradientPair {
  double pull, curvature;
};

// Rows with their targets and running scores. Scores are stored one output after another, in the
// loss's stored units.
struct ScoredRows {
  size_t count = 0;
  const double* values = nullptr;
  const u32* class_of = nullptr;
  Numbers scores;
  Numbers expected;  // what the scores predict, where that takes an exponential
};

// What boosting minimises.
class Objective {
 public:
  // Reads `loss` and `quantile`.
  Objective(Parameters& parameters, const Target& target);

  const Loss& loss() const { return loss_; }
  Link link() const { return link_; }
  size_t outputs() const { return link_ == Link::softmax ? classes_ : 1; }

  // The best constant scores.
  Numbers initial_scores(const ScoredRows& rows, const Weights& weights) const;

  // Brings `expected` up to date with the scores.
  void predict(ScoredRows& rows, ThreadPool& pool) const;

  // In the loss's stored units. Needs `expected`.
  double mean_loss(const ScoredRows& rows, const Weights& weights, ThreadPool& pool) const;

  // The slopes of the rows from `begin` to `end` for one output. Needs `expected`.
  void slopes(const ScoredRows& rows, const Weights& weights, size_t output, size_t begin,
              size_t end, GradientPair* out) const;

  double residual(const ScoredRows& rows, size_t row) const {
    return in_stored_units_(rows.values[row]) - rows.scores[row];
  }
  // A score as the model keeps it, and back.
  double to_model(double score) const {
    return link_ == Link::identity ? in_user_units_(score) : score;
  }
  double from_model(double score) const {
    return link_ == Link::identity ? in_stored_units_(score) : score;
  }

 private:
  double sum_losses(const ScoredRows& rows, const Weights& weights, size_t begin, size_t end) const;

  size_t classes_;
  Loss loss_;
  Link link_ = Link::identity;
  PowerOfTwo in_stored_units_, in_user_units_;
  const Kernels& kernels_;
};

// Rows are summed in chunks of a fixed size, so that the sum does not depend on the threads.
inline constexpr size_t kChunkRows = 4096;

}  // namespace vectorforge
