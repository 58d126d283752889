#include "history.hpp"

#include "../histogram/gradients.hpp"

namespace vectorforge {

void History::keep_training(double loss, const ScoredRows& rows, const Weights& weights) {
  if (!std::isfinite(loss)) reject_divergence();
  training.push_back({loss, metric_ ? metric_.of(objective_, rows, weights) : 0});
}

void History::keep_validation(double loss, const ScoredRows& rows, const Weights& weights) {
  if (!std::isfinite(loss)) {
    throw InputError(
        "the validation loss is too large for a float; check that the validation y is on the scale "
        "of the training y, or lower learning_rate");
  }
  validation.push_back({loss, metric_ ? metric_.of(objective_, rows, weights) : 0});
}

void History::add_training(const ScoredRows& rows, const Weights& weights, Worker& worker) {
  keep_training(mean_loss(objective_, rows, weights, worker), rows, weights);
}

void History::add_validation(const ScoredRows& rows, const Weights& weights, Worker& worker) {
  keep_validation(mean_loss(objective_, rows, weights, worker), rows, weights);
}

void History::add_both(const ScoredRows& rows, const Weights& trained, const Weights& held_out,
                       Worker& worker) {
  const Numbers losses = mean_losses(objective_, rows, {&trained, &held_out}, worker);
  keep_training(losses[0], rows, trained), keep_validation(losses[1], rows, held_out);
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
