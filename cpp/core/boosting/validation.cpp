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

}  // namespace

ValidationSet::ValidationSet(Examples& examples, const FitContext& fit,
                             const Objective& objective) try
    : table(examples.table),
      labels(read_validation_labels(examples, fit)),
      rows(scored_rows(labels)) {
  check_offsets(labels.offsets, objective.link() != Link::identity);
  objective.check_validation(labels.target());
  if (fit.parameters.has("class_weight")) {
    apply_class_weights(fit.labels.class_factors, labels.target().class_of, labels.weights);
    require_positive_weight(labels.weights, "class_weight");
  }
  weights = Weights::from(labels.weights);
} catch (const InputError& error) {
  throw InputError(std::string("in the validation set, ") + error.what());
}

}  // namespace vectorforge
