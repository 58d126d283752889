#include "validation.hpp"

#include "../../support/text.hpp"
#include "../label_parameters.hpp"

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

}  // namespace

ValidationSet::ValidationSet(Examples& examples, const FitContext& fit,
                             const Objective& objective) try
    : table(examples.table),
      labels(read_validation_labels(examples, fit)),
      rows(scored_rows(labels)) {
  check_offsets(labels.offsets, objective.link() != Link::identity);
  objective.check_validation(labels.target());
  if (fit.parameters.has("class_weight")) {
    apply_class_weights(read_class_weights(fit.target(), fit.labels.weights, fit.parameters),
                        labels.target().class_of, labels.weights);
    require_positive_weight(labels.weights, "class_weight");
  }
  weights = Weights::from(labels.weights);
} catch (const InputError& error) {
  throw InputError(std::string("in the validation set, ") + error.what());
}

Weights hold_out(Weights& training, const Labels& labels, double share, Random random) {
  const Target& target = labels.target();
  const size_t rows = labels.rows;
  std::vector<u32> order = weighted_rows(training, rows);
  random.derive(Purpose::folds).shuffle(Span<u32>{order.data(), order.size()});
  const auto class_of = [&](u32 row) {
    if (target.is_survival) return static_cast<u32>(labels.events[row]);
    return target.is_classification() ? target.class_of[row] : 0;
  };
  Numbers quotas(std::max<size_t>(2, target.classes.size()));
  for (const u32 row : order) quotas[class_of(row)] += 1;
  for (double& quota : quotas) quota = std::min(std::round(quota * share), quota - 1);
  if (*std::max_element(quotas.begin(), quotas.end()) < 1) {
    throw InputError("there are too few rows to hold out validation_fraction of them");
  }
  if (training.values.empty()) training.values.assign(rows, 1);
  Weights held{Numbers(rows), training.whole, training.exponent};
  for (const u32 row : order) {
    if (quotas[class_of(row)]-- > 0) held.values[row] = std::exchange(training.values[row], 0);
  }
  return held;
}

}  // namespace vectorforge
