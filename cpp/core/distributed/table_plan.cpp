#include "table_plan.hpp"

#include "../data/matching.hpp"
#include "../data/training_set.hpp"
#include "../deriving/corpus.hpp"
#include "../deriving/limits.hpp"
#include "../fitting/class_count.hpp"
#include "../fitting/label_parameters.hpp"
#include "../learners/implied_loss.hpp"
#include "../support/arithmetic.hpp"

#include <numeric>

namespace vectorforge {

void reject_changed_partition() {
  throw InputError("a partition did not have the same rows each time that it was read");
}

namespace {

size_t total(const Numbers& counts) {
  return static_cast<size_t>(std::accumulate(counts.begin(), counts.end(), 0.0));
}

template <class Labels>
void renumber(std::vector<u32>& class_of, const Labels& own, const Labels& all) {
  std::vector<u32> numbers;
  for (const auto& label : own) {
    const auto found = std::lower_bound(all.begin(), all.end(), label);
    if (found == all.end() || *found != label) reject_changed_partition();
    numbers.push_back(static_cast<u32>(found - all.begin()));
  }
  for (u32& number : class_of) number = numbers[number];
}

// Renumbers a partition's classes as positions among the classes of the whole table.
void adopt_classes(Target& target, const Classes& all) {
  if (target.classes.kind != all.kind) reject_changed_partition();
  if (all.kind == LabelKind::text) {
    renumber(target.class_of, target.classes.texts, all.texts);
  } else {
    renumber(target.class_of, target.classes.numbers, all.numbers);
  }
  target.classes = all;
}

[[noreturn]] void reject_range_of_weights() {
  throw InputError("the positive weights span a wider range than floating point has");
}

}  // namespace

TablePlan::TablePlan(const Learner& learner, const Record& parameters, Schema schema,
                     Examples representatives, const Numbers& counts, bool has_validation,
                     MergedCopies merged)
    : parameters_(learner.parameters,
                  with_implied_loss(learner, parameters, representatives.labels, counts.size())),
      columns_(std::move(schema)),
      schema_(columns_),
      has_validation_(has_validation),
      labels_(read_labels(representatives.labels, counts.size(), parameters_, total(counts))),
      places_(weigh_representatives(representatives, counts)),
      merges_copies_(learner.copies(parameters_, has_validation, has_many_levels(schema_)) ==
                     CopiesAre::merged),
      derives_(derives_features(parameters_)) {
  refuse_ids(labels_, total(counts), learner.boosts_gradients);
  labels_.costs = read_class_costs(parameters_, labels_.targets);
  if (merged.count) weigh_copies(merged);
}

TablePlan::TablePlan(const TablePlan& plan, const Record& features) : TablePlan(plan) {
  features_ = {features, columns_};
  schema_ = features_.map().describe_all(columns_);
}

// Finds the class weights and the unit of weight that the whole table has, and returns the number
// of places that each representative stands for.
Numbers TablePlan::weigh_representatives(Examples& representatives, const Numbers& counts) {
  const Target& target = labels_.target();
  if (parameters_.is_word("class_weight", "balanced")) {
    class_weights_ = balanced_weights(target, counts);
  } else if (parameters_.has("class_weight")) {
    class_weights_ = read_class_weights(target, {}, parameters_);
  }
  const Numbers given =
      Labels(std::move(representatives.labels), counts.size(), target.mode()).weights;
  Numbers weights = given;
  if (!class_weights_.empty()) apply_class_weights(class_weights_, target.class_of, weights);
  if (weights.empty()) return counts;

  const double heaviest = *std::max_element(weights.begin(), weights.end());
  const Weights canonical = Weights::from(weights);
  equal_weights_ = canonical.values.empty();
  weight_exponent_ = equal_weights_ ? canonical.exponent : exponent_above(heaviest);
  Numbers places = counts;
  for (size_t row = 0; row < places.size(); ++row) {
    if (!class_weights_.empty() && class_weights_[target.class_of[row]] == 0) {
      places[row] = 0;
    } else if (heaviest == kInfinity ||
               ((given.empty() || given[row] > 0) && canonical[row] == 0)) {
      reject_range_of_weights();
    }
  }
  return places;
}

// A table with merged copies has weights, whether or not it was given any.
void TablePlan::weigh_copies(MergedCopies merged) {
  Numbers& weights = labels_.weights;
  weights.resize(labels_.rows, 1);
  labels_.merged_copies = merged.count;
  equal_weights_ = false;
  weight_exponent_ =
      exponent_above(std::max(merged.heaviest, *std::max_element(weights.begin(), weights.end())));
  const PowerOfTwo scale(-weight_exponent_);
  for (const double weight : weights) {
    if (weight > 0 && scale(weight) == 0) reject_range_of_weights();
  }
}

size_t TablePlan::population() const { return total(places_) - labels_.merged_copies; }

PartitionKeys TablePlan::key_partition(Examples partition, const Extent& extent) const {
  const Labels labels = read_partition(partition, extent);
  return key_rows(partition.table, labels);
}

std::optional<CopyRule> TablePlan::copy_rule(const RepeatSample& sample) const {
  const CopyRule rule = sample.rule(columns_, total(places_));
  return rule.with_one_y ? std::optional(rule) : std::nullopt;
}

Labels TablePlan::read_partition(Examples& partition, const Extent& extent) const {
  if (partition.table.rows != extent.rows) reject_changed_partition();
  for (LabelColumn& given : partition.labels)
    given.format = given.role == Role::time ? labels_.time_format : labels_.target().format;
  // A local fit respells a Categorical's labels before it reads their words.
  for (Column& column : partition.table.columns) {
    if (column.kind != Kind::text) respell_exponents(column.levels);
  }
  columns_.bind(partition.table);
  Labels labels(std::move(partition.labels), partition.table.rows, labels_.target().mode());
  Target& target = labels.target();
  if (target.is_classification()) adopt_classes(target, labels_.target().classes);
  if (!class_weights_.empty()) apply_class_weights(class_weights_, target.class_of, labels.weights);
  if (labels_.merged_copies) labels.weights.resize(labels.rows, 1);
  for (const auto& [row, weight] : extent.new_weights) labels.weights.at(row) = weight;
  const auto absent = std::count(labels.weights.begin(), labels.weights.end(), 0.0);
  if (labels.rows - static_cast<size_t>(absent) != extent.places) reject_changed_partition();
  return labels;
}

Labels TablePlan::read_with_features(Examples& partition, const Extent& extent) const {
  Labels labels = read_partition(partition, extent);
  features_.append_to(partition.table, extent.first_row);
  return labels;
}

RowBundle TablePlan::studied_rows(Examples partition, const Extent& extent) const {
  const Labels labels = read_partition(partition, extent);
  const Table& table = partition.table;
  for (const auto& [role, member] : kOtherLabels) {
    if ((labels.*member).empty() != (labels_.*member).empty()) reject_changed_partition();
  }
  const Runtime one_thread;
  ThreadPool pool(one_thread, 0);
  const std::vector<u32> rows = rows_to_study(table, labels, population(), pool);
  for (size_t j = 0; j < table.columns.size(); ++j) {
    for (const u32 row : rows) checked_cell(j, table.columns[j].at(row));
  }
  return bundle_rows(table, columns_, labels, rows, extent.first_row);
}

Record TablePlan::study(std::vector<RowBundle> bundles, const Runtime& runtime) const {
  const GatheredRows rows(std::move(bundles), columns_, labels_);
  const Labels labels = make_labels(rows);
  const Outcome outcome = Outcome::of(labels);
  Parameters parameters = parameters_;
  FitContext fit{rows.table, columns_, labels, labels, outcome, parameters, runtime, {}, {}};
  // The study asks only whether there is a validation set.
  if (has_validation_) fit.extras.validation.emplace();
  return SharedFeatures::pack(derive_features(fit, population()).features, columns_,
                              rows.positions);
}

size_t TablePlan::most_derived() const {
  if (!derives_) return 0;
  size_t count = kMostSearched;
  for (const Feature& column : columns_.features) {
    if (is_temporal(column.kind)) count += kCalendarParts;
    if (has_words(column)) count += kMostWords + std::clamp<size_t>(classes(), 1, kMostWordScores);
  }
  return count;
}

size_t TablePlan::study_bytes(size_t text_bytes, size_t threads) const {
  const size_t rows = std::min(population(), kRowsToSample), width = columns_.features.size();
  for (const Feature& column : columns_.features) {
    if (!derives_ || !has_words(column) || column.levels.empty()) continue;
    size_t bytes = 0;
    for (const std::string& label : column.levels) bytes += label.size();
    text_bytes += bytes / divide_up(column.levels.size(), rows);
  }
  // A cell is held as it was received, in a bundle and in a column. A derived feature is held as
  // it was learned and in a table. A row also has its labels, its folds and its residuals.
  const size_t per_row = 3 * 8 * width + 2 * 8 * most_derived() + 256 + 40 * classes();
  // Each thread tries a few hundred features on a sample of the rows.
  const size_t screening = std::min(rows, kScreenedRows) * 12 * (width + most_derived() + 400);
  // Text is copied several times, and each of its distinct phrases has an entry in a hash table.
  return rows * per_row + threads * screening + 32 * text_bytes;
}

// The cross-fitted values are held as they were received, and by the plan.
size_t TablePlan::feature_bytes(size_t rows) const {
  return 8 * (rows * features_.map().derived().size() + 2 * features_.stored_values());
}

Labels TablePlan::make_labels(const GatheredRows& rows) const {
  Labels labels = make_labels(rows.table.rows, rows.targets, rows.other_labels);
  labels.target().lowest = labels_.target().lowest;
  labels.target().highest = labels_.target().highest;
  return labels;
}

Labels TablePlan::make_labels(size_t rows, const Column& targets,
                              std::vector<LabelColumn> others) const {
  const Target& whole = labels_.target();
  others.insert(others.begin(), {Role::target, targets, rows, LabelKind::nominal});
  Labels labels(std::move(others), rows, whole.mode());
  Target& target = labels.target();
  for (u32& label : target.class_of) label = static_cast<u32>(target.classes.numbers[label]);
  target.classes = whole.classes;
  labels.merged_copies = labels_.merged_copies, labels.class_factors = class_weights_;
  return labels;
}

}  // namespace vectorforge
