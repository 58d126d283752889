// Cox's negative log partial likelihood, with Breslow's treatment of ties. The score is the
// logarithm of the relative risk. With the baseline hazard held at its best estimate, the loss is a
// Poisson one in which a row's count is its event, and that gives the derivatives.
#include "cox.hpp"

#include "log_link.hpp"

namespace vectorforge {

namespace {

// Calls visit(rows of that time, weight of their events, weighted risk of all rows that last as
// long) for each distinct time, from the latest to the earliest.
template <class Visit>
void for_each_risk_set(const ScoredRows& rows, const Weights& weights, Visit visit) {
  const Span<const u32> order{rows.by_time.data(), rows.count};
  double risk = 0;
  for (size_t end = rows.count, begin = end; end > 0; end = begin) {
    double events = 0;
    for (; begin > 0 && rows.values[order[begin - 1]] == rows.values[order[end - 1]]; --begin) {
      const u32 row = order[begin - 1];
      if (weights[row] == 0) continue;
      risk += weights[row] * rows.predictions[row], events += weights[row] * rows.events[row];
    }
    visit(order.first(end).after(begin), events, risk);
  }
}

class CoxObjective : public Objective {
 public:
  explicit CoxObjective(const Target& target) : Objective(target, Link::log, 1, {}) {}

  Numbers initial_scores(const ScoredRows&, const Weights&, Worker&) const override { return {0}; }

  bool couples_rows() const override { return true; }
  void couple(ScoredRows& rows, const Weights& weights, Worker&) const override {
    rows.hazards = baseline_hazards(rows, weights);
  }

  void gradients(const ScoredRows& rows, size_t, RowRange range, GradientPair* out) const override {
    for (size_t row = range.begin; row < range.end; ++row) {
      const double expected = rows.hazards[row] * rows.predictions[row];
      *out++ = {expected - rows.events[row], expected};
    }
  }

  double sum_losses(const ScoredRows& rows, const Weights& weights, RowRange) const override {
    double sum = 0;
    for_each_risk_set(rows, weights, [&](Span<const u32> tied, double events, double risk) {
      if (events == 0) return;
      sum += events * portable_log(risk);
      for (const u32 row : tied) {
        if (weights[row] > 0) sum -= weights[row] * rows.events[row] * rows.scores[row];
      }
    });
    return sum;
  }

  double shrink(double value, double learning_rate) const override {
    return damped_step(value) * learning_rate;
  }

  // The hessians sum to the events.
  double typical_hessian(const ScoredRows& rows, const Weights& weights) const override {
    double events = 0, total = 0;
    for (size_t row = 0; row < rows.count; ++row)
      events += weights[row] * rows.events[row], total += weights[row];
    return events / total;
  }
};

}  // namespace

Numbers baseline_hazards(const ScoredRows& rows, const Weights& weights) {
  Numbers hazards(rows.count);
  for_each_risk_set(rows, weights, [&](Span<const u32> tied, double events, double risk) {
    if (events > 0) hazards[tied[0]] = events / risk;
  });
  double cumulative = 0;
  for (const u32 row : rows.by_time) hazards[row] = cumulative += hazards[row];
  return hazards;
}

std::unique_ptr<Objective> make_cox_objective(Parameters&, const Target& target) {
  return std::make_unique<CoxObjective>(target);
}

}  // namespace vectorforge
