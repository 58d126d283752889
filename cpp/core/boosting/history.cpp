#include "history.hpp"

#include "../histogram/gradients.hpp"

namespace vectorforge {

void History::keep_training(double loss, const ScoredRows& rows, const Weights& weights,
                            Worker& worker) {
  if (!std::isfinite(loss)) reject_divergence();
  training.push_back(
      {loss, metric_ ? metric_.of(objective_, rows, weights, training.size(), worker) : 0});
}

void History::keep_validation(double loss, const ScoredRows& rows, const Weights& weights,
                              Worker& worker) {
  if (!std::isfinite(loss)) {
    throw InputError(
        "the validation loss is too large for a float; check that the validation y is on the scale "
        "of the training y, or lower learning_rate");
  }
  validation.push_back(
      {loss, metric_ ? metric_.of(objective_, rows, weights, validation.size(), worker) : 0});
}

void History::add_training(const ScoredRows& rows, const Weights& weights, Worker& worker) {
  keep_training(mean_loss(objective_, rows, weights, worker), rows, weights, worker);
}

void History::add_validation(const ScoredRows& rows, const Weights& weights, Worker& worker) {
  keep_validation(mean_loss(objective_, rows, weights, worker), rows, weights, worker);
}

void History::add_both(const ScoredRows& rows, const Weights& trained, const Weights& held_out,
                       Worker& worker) {
  const Numbers losses = mean_losses(objective_, rows, {&trained, &held_out}, worker);
  keep_training(losses[0], rows, trained, worker),
      keep_validation(losses[1], rows, held_out, worker);
}

double History::error(size_t round) const {
  return metric_ ? metric_.as_error(validation[round].metric) : validation[round].loss;
}

void History::show(ThreadPool& pool) const {
  if (!validation.empty())
    pool.show_validation_loss(std::ldexp(validation.back().loss, objective_.exponents().loss));
}

Record History::rounds_from(size_t first) const {
  Record columns;
  const auto write = [&](const std::string& name, const std::vector<Evaluation>& rounds,
                         double Evaluation::* field, int exponent) {
    for (size_t round = first; round < rounds.size(); ++round)
      columns.numbers(name).push_back(std::ldexp(rounds[round].*field, exponent));
  };
  write("training", training, &Evaluation::loss, objective_.exponents().loss);
  write("validation", validation, &Evaluation::loss, objective_.exponents().loss);
  if (!metric_) return columns;
  write("training_" + metric_.name(), training, &Evaluation::metric, 0);
  write("validation_" + metric_.name(), validation, &Evaluation::metric, 0);
  return columns;
}

bool History::call_back(Worker& worker) const {
  const size_t round = training.size() - 1;
  Record state{{{"round", Numbers{static_cast<double>(round)}}}};
  state.add_section("", rounds_from(round));
  bool stops = false;
  worker.in_host([&](const UserFunctions& user) { stops = user.callback(state); });
  return stops;
}

}  // namespace vectorforge
