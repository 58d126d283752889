#include "validation.hpp"

#include "../fitting/label_parameters.hpp"
#include "../support/text.hpp"
#include "derived_tables.hpp"
#include "request.hpp"

#include <utility>

namespace vectorforge {

[[noreturn]] static void reject_validation(const InputError& error) {
  throw InputError(std::string("in the validation set, ") + error.what());
}

Labels read_validation_labels(Examples& examples, const Schema& schema, const Labels& training,
                              const DerivedTables* derived) try {
  if (examples.table.rows == 0) throw InputError("X has no rows");
  derived ? derived->prepare(examples.table, schema) : schema.bind(examples.table);
  const Target& target = training.target();
  LabelKind& kind = examples.y().kind;
  if (target.is_classification() && kind == LabelKind::number) kind = LabelKind::nominal;
  examples.y().format = target.format;
  Labels labels(std::move(examples.labels), examples.table.rows, target.mode());
  require_positive_weight(labels.weights, "sample_weight");
  if (labels.targets.size() > 1)
    throw InputError("y has several columns, but the training y has one");
  if (labels.target().is_survival != target.is_survival)
    throw InputError("y must be a survival y if the training y is one, and otherwise must not be");
  if (labels.offsets.empty() != training.offsets.empty())
    throw InputError("there must be an offset if the training rows have one, and otherwise none");
  labels.target().adopt_classes(target.classes);
  return labels;
} catch (const InputError& error) {
  reject_validation(error);
}

ValidationSet::ValidationSet(Examples& examples, const FitContext& fit, const Objective& objective)
    : table(examples.table),
      labels(read_validation_labels(examples, fit.schema, fit.labels, fit.extras.derived)),
      rows(scored_rows(labels)) {
  try {
    check_offsets(labels.offsets, objective.link() != Link::identity);
    objective.check_validation(labels.target());
    if (needs_queries(fit.parameters)) {
      if (labels.groups.empty())
        throw InputError("ranking needs the groups too; add them, or name their column in fit");
      check_relevance(labels.target(), "NDCG");
    }
    if (fit.parameters.has("class_weight")) {
      apply_class_weights(fit.labels.class_factors, labels.target().class_of, labels.weights);
      require_positive_weight(labels.weights, "class_weight");
    }
    weights = Weights::from(labels.weights);
  } catch (const InputError& error) {
    reject_validation(error);
  }
}

}  // namespace vectorforge
