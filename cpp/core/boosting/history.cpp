#include "history.hpp"

#include "../histogram/gradients.hpp"

namespace vectorforge {

Evaluation History::evaluate(const ScoredRows& rows, const Weights& weights, Worker& worker) const {
  const double loss = mean_loss(objective_, rows, weights, worker);
  return {loss, metric_ && std::isfinite(loss) ? metric_.of(objective_, rows, weights) : 0};
}

void History::add_training(const ScoredRows& rows, const Weights& weights, Worker& worker) {
  training.push_back(evaluate(rows, weights, worker));
  if (!std::isfinite(training.back().loss)) reject_divergence();
}

void History::add_validation(const ScoredRows& rows, const Weights& weights, Worker& worker) {
  validation.push_back(evaluate(rows, weights, worker));
  if (std::isfinite(validation.back().loss)) return;
  throw InputError(
      "the validation loss is too large for a float; check that the validation y is on the scale "
      "of the training y, or lower learning_rate");
}

double History::error(size_t round) const {
  return metric_ ? metric_.as_error(validation[round].metric) : validation[round].loss;
}

void History::show(ThreadPool& pool) const {
  if (!validation.empty())
    pool.show_validation_loss(std::ldexp(validation.back().loss, objective_.exponents().loss));
}

void History::store(Record& results) const {
  const auto write = [&](const std::string& name, const std::vector<Evaluation>& rounds,
                         double Evaluation::* field, int exponent) {
    for (const Evaluation& round : rounds)
      results.numbers("history." + name).push_back(std::ldexp(round.*field, exponent));
  };
  write("training", training, &Evaluation::loss, objective_.exponents().loss);
  write("validation", validation, &Evaluation::loss, objective_.exponents().loss);
  if (!metric_) return;
  write("training_" + metric_.name(), training, &Evaluation::metric, 0);
  write("validation_" + metric_.name(), validation, &Evaluation::metric, 0);
}

}  // namespace vectorforge
