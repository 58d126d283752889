#include "forest_plan.hpp"

#include "../io/storage.hpp"
#include "../learners/label_parameters.hpp"
#include "../support/arithmetic.hpp"

#include <numeric>

namespace vectorforge {

namespace {

[[noreturn]] void reject_change() {
  throw InputError("a partition did not have the same rows each time that it was read");
}

const Learner& forest_learner() { return *find_learner("RandomForest"); }

size_t total(const Numbers& counts) {
  return static_cast<size_t>(std::accumulate(counts.begin(), counts.end(), 0.0));
}

template <class Labels>
void renumber(std::vector<u32>& class_of, const Labels& own, const Labels& all) {
  std::vector<u32> numbers;
  for (const auto& label : own) {
    const auto found = std::lower_bound(all.begin(), all.end(), label);
    if (found == all.end() || *found != label) reject_change();
    numbers.push_back(static_cast<u32>(found - all.begin()));
  }
  for (u32& number : class_of) number = numbers[number];
}

// Renumbers a partition's classes as positions among the classes of the whole table.
void adopt_classes(Target& target, const Classes& all) {
  if (target.classes.kind != all.kind) reject_change();
  if (all.kind == LabelKind::text) {
    renumber(target.class_of, target.classes.texts, all.texts);
  } else {
    renumber(target.class_of, target.classes.numbers, all.numbers);
  }
  target.classes = all;
}

double read_cell(const Table& table, const Schema& schema, size_t feature, size_t row) {
  const Kind kind = schema.features[feature].kind;
  const double value = table.columns[feature].at(row);
  if (kind == Kind::empty ? !std::isnan(value) : has_levels(kind) && value == kUnseenLevel) {
    reject_change();
  }
  return value;
}

}  // namespace

ForestPlan::ForestPlan(const Record& parameters, Schema schema, Examples representatives,
                       const Numbers& counts)
    : parameters_(forest_learner().parameters, parameters),
      schema_(std::move(schema)),
      labels_(read_labels(representatives.labels, counts.size(), parameters_, total(counts))),
      places_(weigh_representatives(representatives, counts)),
      options_(parameters_, schema_, labels_),
      sampler_(parameters_, total(places_), options_.bootstrap) {}

// Finds the class weights and the unit of weight that the whole table has, and returns the number
// of places that each representative stands for.
Numbers ForestPlan::weigh_representatives(Examples& representatives, const Numbers& counts) {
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
      throw InputError("the positive weights span a wider range than floating point has");
    }
  }
  return places;
}

size_t ForestPlan::max_leaves(size_t draws) const {
  const TreeOptions& tree = options_.tree;
  const size_t by_rows = std::min(draws, sampler_.population()) / tree.min_samples_leaf + 1;
  return std::min(
      {by_rows, tree.max_leaf_nodes, size_t{1} << std::min<size_t>(tree.max_depth, 62)});
}

std::vector<u64> ForestPlan::places(TreeRange trees) const {
  std::vector<u64> places;
  if (trees.size() * draws() >= sampler_.population()) {
    places.resize(sampler_.population());
    std::iota(places.begin(), places.end(), u64{0});
    return places;
  }
  for (size_t tree = trees.first; tree < trees.last; ++tree) {
    const std::vector<u64> drawn = sampler_.indices(tree);
    places.insert(places.end(), drawn.begin(), drawn.end());
  }
  std::sort(places.begin(), places.end());
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return places;
}

Fingerprint ForestPlan::gather(Examples partition, size_t first_row, size_t count,
                               const std::vector<Order>& orders) const {
  Table& table = partition.table;
  schema_.bind(table);
  Labels labels(std::move(partition.labels), table.rows, labels_.target().mode());
  Target& target = labels.target();
  if (target.is_classification()) adopt_classes(target, labels_.target().classes);
  if (!class_weights_.empty()) apply_class_weights(class_weights_, target.class_of, labels.weights);
  const Weights weights{labels.weights};
  const std::vector<u32> rows = weighted_rows(weights, table.rows);
  if (rows.size() != count) reject_change();

  const size_t features = table.columns.size();
  for (const auto& [places, out] : orders) {
    for (size_t i = 0; i < places.size; ++i) {
      const u32 row = rows.at(places[i]);
      for (size_t j = 0; j < features; ++j) out(i, j) = read_cell(table, schema_, j, row);
      out(i, features) = target.at(row);
      out(i, features + 1) = weights[row];
    }
  }
  const Runtime one_thread;
  ThreadPool pool(one_thread, 0);
  return Fingerprint::of(table, labels, first_row, pool);
}

// What Bagging::weights gives for these rows of the whole table.
Weights ForestPlan::tree_weights(size_t tree, Span<const u64> places, const Column& weights) const {
  Numbers drawn(places.size);
  const auto count_at = [&](size_t place) -> double& {
    if (places.size == sampler_.population()) return drawn[place];
    const u64* found = std::lower_bound(places.begin(), places.end(), place);
    return drawn.at(static_cast<size_t>(found - places.begin()));
  };
  sampler_.draw(
      tree, [&](size_t place) { count_at(place) += 1; },
      [&](size_t place) { return count_at(place) > 0; });
  if (equal_weights_) return {std::move(drawn), true, weight_exponent_};
  const PowerOfTwo scale(-weight_exponent_);
  for (size_t row = 0; row < places.size; ++row) {
    if (drawn[row] > 0) drawn[row] *= scale(weights.at(row));
  }
  Weights result = Weights::from(std::move(drawn));
  result.exponent += weight_exponent_;
  return result;
}

Model ForestPlan::grow(TreeRange trees, Span<const u64> places, const double* rows,
                       const Runtime& runtime) const {
  const size_t features = schema_.features.size();
  check_training_shape(places.size, features);
  const auto column = [&](size_t j, Kind kind) {
    const auto stride = static_cast<std::ptrdiff_t>(width() * sizeof(double));
    return Column{rows + j, stride, Storage::float64, kind, {}, {}};
  };
  Table table{places.size, {}, {}};
  for (size_t j = 0; j < features; ++j)
    table.columns.push_back(column(j, schema_.features[j].kind));
  const LabelColumn y{Role::target, column(features, Kind::number), places.size,
                      LabelKind::nominal};
  Labels labels({y}, places.size, labels_.target().mode());
  Target& target = labels.target();
  if (target.is_classification()) {
    for (u32& label : target.class_of) label = static_cast<u32>(target.classes.numbers[label]);
    target.classes = labels_.target().classes;
  }

  const Column weights = column(features + 1, Kind::number);
  ThreadPool pool(runtime, places.size * features * trees.size());
  Ensemble part = grow_trees(table, schema_, labels, options_, sampler_, trees, pool,
                             [&](size_t tree) { return tree_weights(tree, places, weights); });
  return loadable(
      {forest_learner().name, parameters_.stored(), schema_, target.classes, std::move(part)});
}

Model ForestPlan::join(const std::vector<const Model*>& parts, Fingerprint whole) {
  Model model = join_forests(parts);
  model.results.numbers("fingerprint") = {whole.number()};
  return loadable(std::move(model));
}

}  // namespace vectorforge
