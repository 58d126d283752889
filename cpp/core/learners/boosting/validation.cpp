#include "validation.hpp"

#include "../../support/text.hpp"

#include <utility>

namespace vectorforge {

void add_tree(const FlatTree& tree, const Table& table, const Objective& objective, double* scores,
              Worker& worker) {
  Buffer<u32> leaves;
  find_leaves(tree, table, leaves.reserve(table.rows), worker);
  for (size_t row = 0; row < table.rows; ++row)
    scores[row] += objective.from_model(tree.nodes[leaves[row]].value);
}

GivenValidation::GivenValidation(Examples& examples, const FitContext& fit,
                                 const Objective& objective) try
    : table(examples.table) {
  rows.count = examples.table.rows;
  if (rows.count == 0) throw InputError("X has no rows");
  fit.schema.bind(examples.table);
  Record mode;
  mode.texts("mode") = fit.parameters.kept.texts("mode");
  Parameters parameters(mode);
  if (fit.target.is_classification() && examples.response.kind == LabelKind::number) {
    examples.response.kind = LabelKind::nominal;
  }
  target.emplace(std::move(examples.response), rows.count, parameters);
  Numbers given = combine_weights(std::move(examples.weights), rows.count, *target, parameters);
  if (objective.link() == Link::log && target->lowest < 0) {
    throw InputError("the Poisson loss needs y that is not negative");
  }
  std::vector<u32> as_trained;
  for (size_t k = 0; k < target->classes.size(); ++k) {
    const std::optional<size_t> found = fit.target.classes.find(target->classes.label(k));
    if (!found)
      throw InputError("y has the class " + quoted(target->classes.label(k)) +
                       ", which the training rows lack");
    as_trained.push_back(static_cast<u32>(*found));
  }
  for (const u32 label : target->class_of) class_of.push_back(as_trained[label]);
  if (fit.parameters.has("class_weight")) {
    const Numbers factors = class_weights(fit.target, fit.weights, fit.parameters);
    given.resize(rows.count, 1);
    for (size_t row = 0; row < rows.count; ++row) given[row] *= factors[class_of[row]];
    if (*std::max_element(given.begin(), given.end()) == 0)
      throw InputError("no row has any weight");
  }
  weights = Weights::from(std::move(given));
  rows.values = target->values(), rows.class_of = class_of.data();
} catch (const InputError& error) {
  throw InputError(std::string("in the validation set, ") + error.what());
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
