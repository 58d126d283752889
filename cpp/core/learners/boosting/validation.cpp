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
  return labels;
}

// Each row's position among the training classes.
std::vector<u32> recode_classes(const Target& target, const Classes& trained) {
  std::vector<u32> positions, class_of;
  for (size_t k = 0; k < target.classes.size(); ++k) {
    const std::string label = target.classes.label(k);
    const std::optional<size_t> found = trained.find(label);
    if (!found)
      throw InputError("y has the class " + quoted(label) + ", which the training rows lack");
    positions.push_back(static_cast<u32>(*found));
  }
  for (const u32 own : target.class_of) class_of.push_back(positions[own]);
  return class_of;
}

}  // namespace

ValidationSet::ValidationSet(Examples& examples, const FitContext& fit,
                             const Objective& objective) try
    : table(examples.table),
      labels(read_validation_labels(examples, fit)),
      class_of(recode_classes(labels.target(), fit.target().classes)),
      rows{table.rows, labels.target().values(), class_of.data(), {}, {}} {
  objective.check_validation(labels.target());
  if (fit.parameters.has("class_weight")) {
    apply_class_weights(read_class_weights(fit.target(), fit.labels.weights, fit.parameters),
                        class_of, labels.weights);
    require_positive_weight(labels.weights, "class_weight");
  }
  weights = Weights::from(labels.weights);
} catch (const InputError& error) {
  throw InputError(std::string("in the validation set, ") + error.what());
}

double ValidationSet::loss(const Objective& objective, Worker& worker) {
  update_predictions(objective, rows, worker);
  return mean_loss(objective, rows, weights, worker);
}

Weights hold_out(Weights& training, const Target& target, size_t rows, double share,
                 Random random) {
  std::vector<u32> order = weighted_rows(training, rows);
  random.derive(Purpose::folds).shuffle(Span<u32>{order.data(), order.size()});
  const auto class_of = [&](u32 row) {
    return target.is_classification() ? target.class_of[row] : 0;
  };
  Numbers quotas(std::max<size_t>(1, target.classes.size()));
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
