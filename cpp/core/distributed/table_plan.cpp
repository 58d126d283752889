#include "table_plan.hpp"

#include "../data/training_set.hpp"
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
      schema_(std::move(schema)),
      labels_(read_labels(representatives.labels, counts.size(), parameters_, total(counts))),
      places_(weigh_representatives(representatives, counts)),
      merges_copies_(learner.copies(parameters_, has_validation, has_many_levels(schema_)) ==
                     CopiesAre::merged) {
  refuse_ids(labels_, total(counts), learner.boosts_gradients);
  if (merged.count) weigh_copies(merged);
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
  const CopyRule rule = sample.rule(schema_, total(places_));
  return rule.with_one_y ? std::optional(rule) : std::nullopt;
}

Labels TablePlan::read_partition(Examples& partition, const Extent& extent) const {
  if (partition.table.rows != extent.rows) reject_changed_partition();
  schema_.bind(partition.table);
  for (LabelColumn& given : partition.labels)
    given.format = given.role == Role::time ? labels_.time_format : labels_.target().format;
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
