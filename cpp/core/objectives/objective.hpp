// What boosting minimises. Each objective is one file in this folder, and one line in registry.cpp.
#pragma once

#include "../data/labels.hpp"
#include "../data/queries.hpp"
#include "../support/memo.hpp"
#include "../support/parameters.hpp"
#include "../support/thread_pool.hpp"
#include "../tree/weighted.hpp"
#include "link.hpp"

#include <memory>
#include <numeric>

namespace vectorforge {

// The first and second derivative of a row's loss with respect to its score.
struct GradientPair {
  double gradient, hessian;
};

// What the user's loss function last said of a row, and the loss that follows from all it has said.
struct TracedRow {
  double score;
  GradientPair derivatives;
  double loss;
};

// Training or validation rows, with their targets and the scores of the rounds so far.
struct ScoredRows {
  size_t count = 0;
  const double* values = nullptr;  // y, in regression
  const u32* class_of = nullptr;   // y, in classification
  // Output k of row i is at k * count + i.
  Numbers scores;
  Numbers predictions;  // the scores through the link; empty for the identity link
  Numbers offsets{};    // in the model's unit, and part of the scores; empty if there are none

  // These three are for survival, where `values` are the times.
  const double* events = nullptr;
  std::vector<u32> by_time{};  // the rows in order of time
  Numbers hazards{};           // the baseline cumulative hazard at each row's time

  const Shard* shard = &kWholeTable;
  // These four are for ranking.
  const double* groups = nullptr;
  Memo<Queries> known_queries{};
  std::vector<u32> by_score{};  // the rows of each query in turn, the highest score first
  std::vector<GradientPair> lambdas{};
  // These four are for the user's loss function. It always sees a whole table, so held-out rows
  // have the `table` that they are from, and their `positions` in it.
  std::vector<TracedRow> trace{};
  size_t traced_rounds = 0;
  const ScoredRows* table = nullptr;
  const u32* positions = nullptr;

  const Queries& queries() const {
    return known_queries.get([&] { return Queries(groups, values, count); });
  }

  void set_events(const double* row_events);
};

// The labels' rows, without scores. The labels must outlive them.
ScoredRows scored_rows(const Labels& labels);

// The rows [begin, end).
struct RowRange {
  size_t begin, end;
};

// Rows are summed in chunks of a fixed size, so that a sum does not depend on the threads. A
// shard holds whole chunks, so it does not depend on a cluster either.
inline constexpr size_t kChunkRows = 4096;

// An objective works on y / 2^e, where e is Target::scale_exponent() and is 0 for ordinary data.
// Multiply a score, loss or hessian by 2 to its power here to return to y's own unit.
struct Exponents {
  int score = 0, loss = 0, hessian = 0;
};

// One object serves one fit. Its const methods are called from several threads at once. A method
// that takes a Worker reports long work to it, so that the fit can be interrupted.
class Objective {
 public:
  virtual ~Objective() = default;

  Link link() const { return link_; }
  // The number of scores for each row, which is the number of trees in a round.
  size_t outputs() const { return outputs_; }
  const Exponents& exponents() const { return exponents_; }

  // The best constant for each output.
  virtual Numbers initial_scores(const ScoredRows& rows, const Weights& weights,
                                 Worker& worker) const = 0;

  // Writes one output's derivatives for each row of the range, without the rows' weights.
  virtual void gradients(const ScoredRows& rows, size_t output, RowRange range,
                         GradientPair* out) const = 0;

  // The weighted sum of the losses of the range. It must skip rows of weight zero.
  virtual double sum_losses(const ScoredRows& rows, const Weights& weights,
                            RowRange range) const = 0;

  // The rest have defaults.

  // Refuses a validation y that the loss is not defined for.
  virtual void check_validation(const Target&) const {}

  // Called with any rows whose scores have changed, before their loss or gradients are asked for.
  virtual void observe(ScoredRows&, Worker&) const {}

  // Called with the training rows whenever their scores have changed: before the first round and
  // after each, and before any loss or gradient is asked for.
  virtual void update(const ScoredRows&, const Weights&, Worker&) {}

  // Whether a row's loss depends on the other rows. `sum_losses` then gets all rows as one range,
  // and `couple` must see the rows' predictions before their gradients are asked for.
  virtual bool couples_rows() const { return false; }
  virtual void couple(ScoredRows&, const Weights&, Worker&) const {}

  // A leaf's value is a Newton step, unless the objective refits it to its rows' residuals. That
  // suits a loss whose hessian is zero or undefined. `refit_leaf` may reorder the residuals.
  virtual bool refits_leaves() const { return false; }
  virtual double refit_leaf(WeightedValues& /*residuals*/, size_t /*output*/, Worker&) const {
    return 0;
  }

  // What a leaf of that value adds to the scores. An objective can also limit overshooting here.
  virtual double shrink(double value, double learning_rate) const { return value * learning_rate; }

  // Override this if hessians can approach 0, and return a typical row's hessian at the initial
  // scores. A leaf's hessians must then sum to at least a thousandth of it, like XGBoost's
  // min_child_weight. 0 sets no minimum.
  virtual double typical_hessian(const ScoredRows&, const Weights&) const { return 0; }

  // Automatic boosting takes its least leaf size from the first of these, and gives its L2 penalty
  // as a multiple of the second: the hessian of about one row's worth of evidence.
  virtual size_t least_leaf_rows() const { return refits_leaves() ? 5 : 1; }
  virtual double penalty_unit(const ScoredRows&, const Weights&) const { return 1; }

  // The quantile of each output, under the quantile loss.
  virtual Numbers quantiles() const { return {}; }

  // A value of y in the objective's unit.
  double scaled(double y) const { return scale_target_(y); }
  // y minus the score, in the objective's unit. It has a meaning only for the identity link.
  double residual(const ScoredRows& rows, size_t row, size_t output = 0) const {
    return scaled(rows.values[row]) - rows.scores[output * rows.count + row];
  }
  // A score in the user's unit, as the model stores it, and back.
  double to_model(double score) const { return to_model_(score); }
  double from_model(double score) const { return from_model_(score); }

 protected:
  Objective(const Target& target, Link link, size_t outputs, Exponents exponents)
      : link_(link),
        outputs_(outputs),
        exponents_(exponents),
        scale_target_(-target.scale_exponent()),
        to_model_(exponents.score),
        from_model_(-exponents.score) {}

  // The weighted mean of the first output's hessians.
  double mean_hessian(const ScoredRows& rows, const Weights& weights) const;

 private:
  const Link link_;
  const size_t outputs_;
  const Exponents exponents_;
  const PowerOfTwo scale_target_, to_model_, from_model_;
};

// The sum of term(row) over the table's rows of positive weight.
template <class Term>
double sum_over_rows(const ScoredRows& rows, const Weights& weights, Term term) {
  Numbers sums(divide_up(rows.count, kChunkRows));
  for (size_t chunk = 0; chunk < sums.size(); ++chunk) {
    double sum = 0;
    for (size_t row = chunk * kChunkRows; row < std::min(rows.count, (chunk + 1) * kChunkRows);
         ++row) {
      if (weights[row] > 0) sum += term(row);
    }
    sums[chunk] = sum;
  }
  sums = rows.shard->all_gather(std::move(sums));
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

// The sum of weight times term over a range, whose terms start at terms[0]. The term of a row of
// weight zero may be anything, even NaN.
double sum_weighted_terms(const Weights& weights, RowRange range, const double* terms);

// The same for term(row), over at most kChunkRows rows.
template <class Term>
double sum_weighted(const Weights& weights, RowRange range, Term term) {
  double terms[kChunkRows];
  for (size_t i = 0; i < range.end - range.begin; ++i) terms[i] = term(range.begin + i);
  return sum_weighted_terms(weights, range, terms);
}

double total_weight(const ScoredRows& rows, const Weights& weights);

// The lowest and the highest of values[row] over the given rows of all shards.
std::pair<double, double> value_range(const double* values, Span<const u32> rows,
                                      const Shard& shard);

// The weighted mean and the weighted quantile of y less any offsets, for initial scores.
double target_mean(const ScoredRows& rows, const Weights& weights);
double target_quantile(const ScoredRows& rows, const Weights& weights, double quantile,
                       Worker& worker);

// The same mean of any values, which is rounded only once.
double exact_mean(const double* values, const ScoredRows& rows, const Weights& weights);

// Gives every row the same scores, plus its offset.
void set_scores(const Objective& objective, ScoredRows& rows, const Numbers& scores);

// Brings the rows' `predictions` up to date with their scores.
void update_predictions(const Objective& objective, ScoredRows& rows, Worker& worker);

// The weighted mean loss, in the user's unit times 2^-exponents().loss.
double mean_loss(const Objective& objective, const ScoredRows& rows, const Weights& weights,
                 Worker& worker);
// The same under each of several weights, in one pass over the rows.
Numbers mean_losses(const Objective& objective, const ScoredRows& rows,
                    const std::vector<const Weights*>& weights, Worker& worker);

}  // namespace vectorforge
