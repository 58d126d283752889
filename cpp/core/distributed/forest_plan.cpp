#include "forest_plan.hpp"

#include "../support/arithmetic.hpp"

#include <numeric>

namespace vectorforge {

namespace {

[[noreturn]] void reject_change() {
  throw InputError("a partition did not have the same rows each time that it was read");
}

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

// Makes a target's classes those of the whole table, of which it has some.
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
    : given_(parameters),
      parameters_(given_),
      schema_(std::move(schema)),
      target_(std::move(representatives.response), counts.size(), parameters_),
      places_(weigh_representatives(representatives, counts)),
      options_(parameters_, schema_, target_),
      draws_(parameters_, total(places_), options_.bootstrap) {}

// Learns what the weights of all rows have in common, and gives the representatives' places.
Numbers ForestPlan::weigh_representatives(Examples& representatives, const Numbers& counts) {
  combine_weights(representatives.weights, counts.size(), target_, parameters_);
  if (parameters_.is_text("class_weight", "balanced")) {
    class_weights_ = balanced_weights(target_, counts);
  } else if (parameters_.has("class_weight")) {
    class_weights_ = parameters_.kept.numbers("class_weight");
  }
  const std::optional<Numbers> given = representatives.weights;
  const Numbers weights = weigh(representatives, target_);
  target_.ignore_weightless(weights);
  if (weights.empty()) return counts;

  const double heaviest = *std::max_element(weights.begin(), weights.end());
  const Weights canonical = Weights::from(weights);
  equal_weights_ = canonical.values.empty();
  weight_exponent_ = equal_weights_ ? canonical.exponent : exponent_above(heaviest);
  Numbers places = counts;
  for (size_t row = 0; row < places.size(); ++row) {
    if (!class_weights_.empty() && class_weights_[target_.class_of[row]] == 0) {
      places[row] = 0;
    } else if (heaviest == kInfinity || ((!given || (*given)[row] > 0) && canonical[row] == 0)) {
      throw InputError("the positive weights span a wider range than floating point has");
    }
  }
  return places;
}

// Empty when there are no weights of either kind.
Numbers ForestPlan::weigh(Examples& examples, const Target& target) const {
  Numbers weights = std::move(examples.weights).value_or(Numbers{});
  if (class_weights_.empty()) return weights;
  weights.resize(target.class_of.size(), 1);
  for (size_t row = 0; row < weights.size(); ++row) {
    weights[row] *= class_weights_[target.class_of[row]];
  }
  return weights;
}

size_t ForestPlan::max_leaves(size_t draws) const {
  const TreeOptions& tree = options_.tree;
  const size_t by_rows = std::min(draws, draws_.population()) / tree.min_samples_leaf + 1;
  return std::min(
      {by_rows, tree.max_leaf_nodes, size_t{1} << std::min<size_t>(tree.max_depth, 62)});
}

std::vector<u64> ForestPlan::places(TreeRange trees) const {
  std::vector<u64> places;
  if (trees.size() * draws() >= draws_.population()) {
    places.resize(draws_.population());
    std::iota(places.begin(), places.end(), u64{0});
    return places;
  }
  for (size_t tree = trees.first; tree < trees.last; ++tree) {
    const std::vector<u64> drawn = draws_.places(tree);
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
  Parameters mode(parameters_.kept);
  Target target(std::move(partition.response), table.rows, mode);
  if (target.is_classification()) adopt_classes(target, target_.classes);
  const Weights weights{weigh(partition, target)};
  if (!weights.values.empty() && weights.values.size() != table.rows) reject_change();
  const std::vector<u32> rows = weighted_rows(weights, table.rows);
  if (rows.size() != count) reject_change();

  const size_t features = table.columns.size();
  for (const auto& [places, out] : orders) {
    for (size_t i = 0; i < places.size; ++i) {
      const u32 row = rows.at(places[i]);
      for (size_t j = 0; j < features; ++j) out(i, j) = read_cell(table, schema_, j, row);
      out(i, features) = target.is_classification() ? target.class_of[row] : target.values()[row];
      out(i, features + 1) = weights[row];
    }
  }
  return Fingerprint::of(table, target, weights.values, first_row);
}

// What Bagging::weights gives for these rows of the whole table.
Weights ForestPlan::tree_weights(size_t tree, Span<const u64> places, const Column& weights) const {
  Numbers drawn(places.size);
  const auto count_at = [&](size_t place) -> double& {
    if (places.size == draws_.population()) return drawn[place];
    const u64* found = std::lower_bound(places.begin(), places.end(), place);
    return drawn.at(static_cast<size_t>(found - places.begin()));
  };
  draws_.draw(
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
  Parameters mode(parameters_.kept);
  Target target({column(features, Kind::number), places.size, LabelKind::nominal}, places.size,
                mode);
  if (target.is_classification()) {
    for (u32& label : target.class_of) label = static_cast<u32>(target.classes.numbers[label]);
    target.classes = target_.classes;
  }

  const Column weights = column(features + 1, Kind::number);
  ThreadPool pool(runtime, places.size * features * trees.size());
  Model part{parameters_.kept, schema_, target_.classes, {}, {}, {}};
  part.ensemble = grow_trees(table, schema_, target, options_, draws_, trees, pool,
                             [&](size_t tree) { return tree_weights(tree, places, weights); });
  part.find_used_features();
  return part;
}

Model ForestPlan::join(const std::vector<const Model*>& parts, Fingerprint whole) {
  Model model = join_forests(parts);
  model.results.numbers("fingerprint") = {whole.number()};
  return model;
}

}  // namespace vectorforge
