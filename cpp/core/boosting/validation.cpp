#include "validation.hpp"

#include "../fitting/label_parameters.hpp"
#include "../support/text.hpp"

#include <utility>

namespace vectorforge {

namespace {

Labels read_validation_labels(Examples& examples, const FitContext& fit) {
  if (examples.table.rows == 0) throw InputError("X has no rows");
  fit.schema.bind(examples.table);
  fit.schema.warn_of_unseen_labels(examples.table, [](size_t) { return true; });
  LabelKind& kind = examples.y().kind;
  if (fit.target().is_classification() && kind == LabelKind::number) kind = LabelKind::nominal;
  Labels labels(std::move(examples.labels), examples.table.rows, fit.target().mode());
  require_positive_weight(labels.weights, "sample_weight");
  if (labels.targets.size() > 1)
    throw InputError("y has several columns, but the training y has one");
  if (labels.target().is_survival != fit.target().is_survival)
    throw InputError("y must be a survival y if the training y is one, and otherwise must not be");
  if (labels.offsets.empty() != fit.labels.offsets.empty())
    throw InputError("there must be an offset if the training rows have one, and otherwise none");
  labels.target().adopt_classes(fit.target().classes);
  return labels;
}

size_t group_of(const Labels& labels, size_t row) {
  const Target& target = labels.target();
  if (target.is_survival) return static_cast<size_t>(labels.events[row]);
  return target.is_classification() ? target.class_of[row] : 0;
}

}  // namespace

ValidationSet::ValidationSet(Examples& examples, const FitContext& fit,
                             const Objective& objective) try
    : table(examples.table),
      labels(read_validation_labels(examples, fit)),
      rows(scored_rows(labels)) {
  check_offsets(labels.offsets, objective.link() != Link::identity);
  objective.check_validation(labels.target());
  if (fit.parameters.has("class_weight")) {
    apply_class_weights(
        read_class_weights(fit.target(), fit.labels.weights, fit.parameters, *fit.labels.shard),
        labels.target().class_of, labels.weights);
    require_positive_weight(labels.weights, "class_weight");
  }
  weights = Weights::from(labels.weights);
} catch (const InputError& error) {
  throw InputError(std::string("in the validation set, ") + error.what());
}

HeldOutRows::HeldOutRows(const Words& totals, double share, Random random) {
  size_t held = 0;
  for (const u64 total : totals) {
    const auto wanted = static_cast<u64>(std::round(static_cast<double>(total) * share));
    const size_t quota = total ? std::min(wanted, total - 1) : 0;
    selections_.emplace_back(total, quota, random.derive(Purpose::folds, selections_.size()));
    held += quota;
  }
  if (held == 0) throw InputError("there are too few rows to hold out validation_fraction of them");
}

Weights HeldOutRows::take(Weights& training, const Labels& labels, Words earlier) const {
  if (training.values.empty()) training.values.assign(labels.rows, 1);
  Weights held{Numbers(labels.rows), training.whole, training.exponent};
  for (size_t row = 0; row < labels.rows; ++row) {
    const size_t group = group_of(labels, row);
    if (training[row] > 0 && selections_[group].contains(earlier[group]++))
      held.values[row] = std::exchange(training.values[row], 0);
  }
  return held;
}

Weights hold_out(Weights& training, const Labels& labels, double share, Random random) {
  Words counts(HeldOutRows::groups(labels.target()));
  for (size_t row = 0; row < labels.rows; ++row) counts[group_of(labels, row)] += training[row] > 0;
  const HeldOutRows held(labels.shard->all_sum(counts), share, random);
  return held.take(training, labels, labels.shard->prefix_sum(counts));
}

}  // namespace vectorforge
