#include "term_booster.hpp"

namespace vectorforge {

// A term that gained little is looked at again only every few rounds.
static constexpr size_t kRestRounds = 4;
static constexpr double kLeastShare = 0.1;

TermBooster::TermBooster(const BoostingProblem& problem, const Fold& fold,
                         const std::deque<TermShape>& terms, const Numbers& monotonic,
                         Worker& worker)
    : terms_(terms),
      monotonic_(monotonic),
      objective_(problem.data.new_objective()),
      weights_(weights_of(fold.training, problem.data.weights, problem.start.count)),
      training_(fold.training),
      rows_(scored_rows(problem.labels)),
      gradients_(rows_.count) {
  // The mean of all rows would tell a fold that goes forward in time where y is heading.
  restore({problem.labels.times.empty() ? problem.initial_scores
                                        : objective_->initial_scores(rows_, weights_, worker),
           {}},
          worker);
  row_hessian_ = problem.objective->penalty_unit(problem.start, problem.data.weights) *
                 median_weight(weights_, kWholeTable, worker);
}

void TermBooster::restore(const TermValues& values, Worker& worker) {
  values_ = values;
  set_scores(*objective_, rows_, values.starts);
  const size_t outputs = values.starts.size();
  for (size_t k = 0; k < values.tables.size(); ++k) {
    const u16* cells = terms_[k / outputs].cell_of();
    double* scores = &rows_.scores[k % outputs * rows_.count];
    for (size_t row = 0; row < rows_.count; ++row) scores[row] += values.tables[k][cells[row]];
    worker.tick(rows_.count);
  }
  gains_.clear();
  refresh(*objective_, rows_, weights_, worker);
}

StepScale TermBooster::load_gradients(size_t output) {
  objective_->gradients(rows_, output, {0, rows_.count}, gradients_.data());
  // Such a loss has no curvature of its own, so it gets that of its mean slope over a typical
  // residual.
  double curvature = 1;
  if (objective_->refits_leaves()) {
    Numbers sizes;
    double slopes = 0;
    for (const u32 row : training_) {
      const double size = std::fabs(objective_->residual(rows_, row, output));
      if (size > 0) sizes.push_back(size), slopes += std::fabs(gradients_[row].gradient);
    }
    // The largest hundredth count only as much as the next, so that outliers do not set the step.
    const auto limit = sizes.begin() + static_cast<std::ptrdiff_t>(sizes.size() * 99 / 100);
    std::nth_element(sizes.begin(), limit, sizes.end());
    double total = 0;
    for (const u32 row : training_) {
      if (slopes > 0)
        total += std::min(*limit, std::fabs(objective_->residual(rows_, row, output)));
    }
    if (slopes > 0) curvature = std::min(0x1p500, slopes / total);
  }
  double squares = 0, hessians = 0, weights = 0;
  for (size_t row = 0; row < rows_.count; ++row) {
    GradientPair& pair = gradients_[row];
    const double weight = weights_[row];
    pair = weight > 0 ? GradientPair{weight * pair.gradient, weight * curvature * pair.hessian}
                      : GradientPair{0, 0};
    squares += pair.gradient * pair.gradient, hessians += pair.hessian, weights += weight;
  }
  const double noise = hessians > 0 ? squares / hessians : 0;
  variance_ = hessians > 0 ? noise * (weights / hessians) : 0;
  return {std::max(row_hessian_ * curvature, 0x1p-900), noise};
}

double TermBooster::sign_of(const TermShape& term) const {
  return term.second || monotonic_.empty() ? 0 : monotonic_[term.first->feature];
}

// Leaves of the finder's step only what the constraint allows, and returns the gain of that.
double TermBooster::constrain_step(const TermShape& term, const Numbers& table) {
  Numbers& step = finder_.step();
  for (size_t cell = 0; cell < step.size(); ++cell) step[cell] += table[cell];
  make_monotonic(step, finder_.sums(), sign_of(term));
  double gain = 0;
  for (size_t cell = 0; cell < step.size(); ++cell) {
    const GradientPair sum = finder_.sums()[cell];
    step[cell] -= table[cell], gain -= step[cell] * (2 * sum.gradient + sum.hessian * step[cell]);
  }
  return gain;
}

// The gradients follow the step by their hessians. They are only computed afresh once a round.
void TermBooster::take_step(const TermShape& term, size_t output, double rate, Numbers& table) {
  Numbers& step = finder_.step();
  for (double& value : step) value = objective_->shrink(value, rate);
  if (sign_of(term) != 0) {
    for (size_t cell = 0; cell < step.size(); ++cell) step[cell] += table[cell];
    make_monotonic(step, finder_.sums(), sign_of(term));
    for (size_t cell = 0; cell < step.size(); ++cell)
      step[cell] -= std::exchange(table[cell], step[cell]);
  } else {
    for (size_t cell = 0; cell < step.size(); ++cell) table[cell] += step[cell];
  }
  const u16* cells = term.cell_of();
  const double* values = step.data();
  double* scores = &rows_.scores[output * rows_.count];
  GradientPair* pairs = gradients_.data();
  for (size_t row = 0; row < rows_.count; ++row) {
    const double change = values[cells[row]];
    scores[row] += change, pairs[row].gradient += pairs[row].hessian * change;
  }
}

void TermBooster::grow(double learning_rate, Worker& worker) {
  const size_t outputs = objective_->outputs();
  std::vector<Numbers>& tables = values_.tables;
  while (tables.size() < terms_.size() * outputs)
    tables.emplace_back(terms_[tables.size() / outputs].size());
  const bool is_first = gains_.size() != tables.size();
  gains_.resize(tables.size());
  for (size_t t = is_admitted_.size(); t < terms_.size(); ++t)
    is_admitted_.push_back(terms_[t].second || !terms_[t].first->has_many_categories);
  for (size_t output = 0; output < outputs; ++output) {
    const StepScale scale = load_gradients(output);
    const auto assess = [&](size_t t) {
      worker.tick(2 * rows_.count + 8 * terms_[t].size());
      const size_t k = t * outputs + output;
      gains_[k] = finder_.assess(terms_[t], {gradients_.data(), gradients_.size()}, scale);
      if (!is_admitted_[t] && !(is_admitted_[t] = finder_.stands_out())) gains_[k] = 0;
      if (sign_of(terms_[t]) != 0)
        gains_[k] = std::min(gains_[k], constrain_step(terms_[t], tables[k]));
      return gains_[k];
    };
    double top = 0;
    for (size_t t = 0; t < terms_.size(); ++t)
      top = std::max(top, is_first ? assess(t) : gains_[t * outputs + output]);
    for (size_t t = 0; t < terms_.size(); ++t) {
      const bool rests = gains_[t * outputs + output] < kLeastShare * top;
      if (rests && (rounds_ + t) % kRestRounds != 0) continue;
      const double gain = assess(t);
      const double share = gain > 0 ? gain / (top = std::max(top, gain)) : 0;
      if (share > 0.01)
        take_step(terms_[t], output, learning_rate * share, tables[t * outputs + output]);
    }
  }
  ++rounds_;
  refresh(*objective_, rows_, weights_, worker);
}

Numbers TermBooster::assess(const std::vector<std::pair<const Axis*, const Axis*>>& pairs,
                            Worker& worker) {
  Numbers gains(pairs.size(), -kInfinity);
  std::vector<StepFinder> finders(worker.pool.size());
  for (size_t output = 0; output < objective_->outputs(); ++output) {
    const StepScale scale = load_gradients(output);
    worker.pool.for_each(worker, pairs.size(), [&](Worker& helper, size_t k) {
      const TermShape term(*pairs[k].first, *pairs[k].second);
      const double gain =
          finders[helper.index].assess(term, {gradients_.data(), gradients_.size()}, scale);
      gains[k] = std::max(gains[k], gain / scale.noise);
      helper.tick(2 * rows_.count + 8 * term.size());
    });
  }
  return gains;
}

}  // namespace vectorforge
