#include "permutation.hpp"

#include "../data/weights.hpp"
#include "../fitting/label_parameters.hpp"
#include "../fitting/tree_parameters.hpp"
#include "../model/concordance.hpp"
#include "../objectives/registry.hpp"
#include "../support/text.hpp"
#include "altered_rows.hpp"
#include "importance.hpp"

namespace vectorforge {

namespace {

const ParameterTable& permutation_arguments() {
  static const ParameterTable table{
      {"repeats", Parameter::integer, 5, between(1, 1000), "How often each column is shuffled."},
      seed_parameter(),
  };
  return table;
}

// Puts several targets in the model's order: by name, if both have names.
void match_targets(const Outcome& outcome, std::vector<Target>& targets) {
  const size_t count = std::max<size_t>(1, outcome.targets.size());
  if (targets.size() != count) {
    throw InputError("y must have " + counted(count, "column", "columns") + ", but has " +
                     std::to_string(targets.size()));
  }
  if (count == 1 || outcome.targets[0].name.empty() || targets[0].name.empty()) return;
  for (size_t j = 0; j < count; ++j) {
    const std::string& name = outcome.targets[j].name;
    size_t found = j;
    while (found < count && targets[found].name != name) ++found;
    if (found == count)
      throw InputError("y has no column " + quoted(name) + ", which the model was fitted on");
    std::swap(targets[j], targets[found]);
  }
}

Labels read_labels_for(const Model& model, std::vector<LabelColumn> columns, size_t rows) {
  if (model.is_scorecard())
    throw InputError(
        "a scorecard predicts points, which have no loss; use the model that it was made from");
  const Outcome& outcome = model.ensemble.outcome;
  const bool classifies = model.ensemble.classifies();
  for (LabelColumn& column : columns) {
    if (classifies && column.role == Role::target && column.kind == LabelKind::number)
      column.kind = LabelKind::nominal;
  }
  Labels labels(std::move(columns), rows, classifies ? Mode::classification : Mode::regression);
  require_positive_weight(labels.weights, "sample_weight");
  if (labels.target().is_survival != outcome.is_survival())
    throw InputError("y must be a survival y if the training y was one, and otherwise must not be");
  if (labels.offsets.empty() == outcome.has_offset)
    throw InputError("there must be an offset if the fit had one, and otherwise none");
  check_offsets(labels.offsets, model.ensemble.combination->has_logarithmic_offsets());
  match_targets(outcome, labels.targets);
  for (size_t j = 0; j < labels.targets.size(); ++j) {
    labels.targets[j].adopt_classes(outcome.targets.empty() ? model.classes
                                                            : outcome.targets[j].classes);
    labels.targets[j].ignore_zero_weights(labels.weights);
  }
  return labels;
}

// The mean loss of a model's predictions for some rows.
class RowLoss {
 public:
  RowLoss(const Model& model, const Labels& labels)
      : ensemble_(model.ensemble), labels_(labels), weights_(Weights::from(labels.weights)) {
    const ScoreSum* sum = ensemble_.combined_by<ScoreSum>();
    if (!sum || ensemble_.outcome.is_survival()) return;
    if (model.is_ranker() || model.parameters.has_word("loss", kFunction)) {
      throw InputError(
          "permutation importance needs the loss of each row, which this model does not have; use "
          "the mean size of its SHAP values from explain");
    }
    // An objective scores class 1, whichever class the model calls positive.
    if (sum->scores_first_class) sign_ = -1;
    for (const Target& target : labels.targets)
      objectives_.push_back(restore_objective(model.parameters, target));
    if (objectives_[0]->link() != sum->link ||
        objectives_.size() * objectives_[0]->outputs() != ensemble_.trees_per_round())
      throw InputError("the model's stored loss does not match its trees");
  }

  Output output() const { return objectives_.empty() ? Output::value : Output::raw; }

  // Call this before `of`, with the unshuffled predictions. The Huber loss takes its delta there.
  void start(const Numbers& predictions, Worker& worker) {
    for (size_t j = 0; j < objectives_.size(); ++j)
      objectives_[j]->update(scored(j, predictions, worker), weights_, worker);
  }

  double of(const Numbers& predictions, Worker& worker) const {
    if (ensemble_.outcome.is_survival()) return 1 - concordance(labels_, predictions);
    double mean = 0;
    for (size_t j = 0; j < labels_.targets.size(); ++j) {
      const double loss = objectives_.empty() ? criterion_loss(j, predictions)
                                              : objective_loss(j, predictions, worker);
      mean += loss / static_cast<double>(labels_.targets.size());
    }
    return mean;
  }

 private:
  double criterion_loss(size_t j, const Numbers& predictions) const {
    const Criterion& criterion = *ensemble_.criterion;
    double sum = 0, total = 0;
    for (size_t row = 0; row < labels_.rows; ++row) {
      if (weights_[row] == 0) continue;
      sum += weights_[row] *
             criterion.loss(labels_.targets[j].at(row), predictions[j * labels_.rows + row]);
      total += weights_[row];
    }
    return std::ldexp(sum / total, criterion.loss_exponent());
  }

  double objective_loss(size_t j, const Numbers& scores, Worker& worker) const {
    const Objective& objective = *objectives_[j];
    return std::ldexp(mean_loss(objective, scored(j, scores, worker), weights_, worker),
                      objective.exponents().loss);
  }

  ScoredRows scored(size_t j, const Numbers& scores, Worker& worker) const {
    const Objective& objective = *objectives_[j];
    const Target& target = labels_.targets[j];
    ScoredRows rows{labels_.rows, target.values(), target.class_of.data(), {}, {}};
    const size_t count = objective.outputs() * rows.count;
    for (size_t i = 0; i < count; ++i)
      rows.scores.push_back(objective.from_model(sign_ * scores[j * count + i]));
    update_predictions(objective, rows, worker);
    return rows;
  }

  const Ensemble& ensemble_;
  const Labels& labels_;
  const Weights weights_;
  std::vector<std::unique_ptr<Objective>> objectives_;  // a booster's, one for each target
  double sign_ = 1;
};

}  // namespace

Record permute_rows(const Model& model, Examples examples, const Record& named,
                    const Runtime& runtime) {
  Parameters arguments(permutation_arguments(), named);
  const size_t repeats = arguments.integer("repeats");
  const Random random(arguments.integer("seed"));
  const AlteredRows rows(model, std::move(examples.table));
  const Labels labels = read_labels_for(model, std::move(examples.labels), rows.rows());
  const std::vector<u32> present = weighted_rows(Weights::from(labels.weights), rows.rows());
  const std::vector<u32> columns = model.ensemble.features.sources(model.used_features);

  ThreadPool pool(runtime, columns.size() * repeats * rows.work());
  RowLoss loss(model, labels);
  const Numbers unshuffled = rows.predict({}, loss.output(), labels.offsets, pool.caller());
  loss.start(unshuffled, pool.caller());
  const double baseline = loss.of(unshuffled, pool.caller());
  if (!std::isfinite(baseline)) {
    throw InputError(
        model.ensemble.outcome.is_survival()
            ? "no row of y has its event before another's time, so there is no concordance"
            : "the model's loss on these rows is too large for a float");
  }

  Numbers rises(columns.size() * repeats);
  pool.for_each(pool.caller(), rises.size(), [&](Worker& worker, size_t task) {
    const u32 column = columns[task / repeats];
    std::vector<u32> order(rows.rows());
    std::iota(order.begin(), order.end(), 0u);
    // Rows of weight zero count as absent, so they lend no values to the others.
    Random stream =
        random.derive(Purpose::permutation, column).derive(Purpose::permutation, task % repeats);
    for (size_t i = present.size(); i > 1; --i)
      std::swap(order[present[i - 1]], order[present[stream.below(i)]]);
    const Numbers values = pick(rows.column(column), order);
    const Numbers shuffled =
        rows.predict({{column, values.data(), 1, &order}}, loss.output(), labels.offsets, worker);
    rises[task] = loss.of(shuffled, worker) - baseline;
  });
  Record result;
  Numbers& importance = result.numbers("importance") = Numbers(model.schema.features.size());
  for (size_t task = 0; task < rises.size(); ++task)
    importance[columns[task / repeats]] += rises[task] / static_cast<double>(repeats);
  Numbers& errors = result.numbers("standard_error") = Numbers(importance.size());
  for (size_t c = 0; c < columns.size(); ++c) {
    const double* own = &rises[c * repeats];
    errors[columns[c]] = standard_error_of_mean({own, own + repeats}, repeats);
  }
  return result;
}

}  // namespace vectorforge
