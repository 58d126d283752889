#include "forest_plan.hpp"

#include "../io/storage.hpp"
#include "../learners/fallbacks.hpp"
#include "../model/members.hpp"
#include "../support/arithmetic.hpp"

#include <numeric>

namespace vectorforge {

static const Learner& forest_learner() { return *find_learner("RandomForest"); }

ForestPlan::ForestPlan(const Record& parameters, Schema schema, Examples representatives,
                       const Numbers& counts, MergedCopies merged)
    : TablePlan(forest_learner(), parameters, std::move(schema), std::move(representatives), counts,
                /*has_validation=*/false, merged),
      tree_schema_(schema_),
      tree_parameters_(parameters_),
      options_(tree_parameters_, tree_schema_, labels_),
      sampler_(tree_parameters_, population(), options_.bootstrap, population() + merged.count) {}

ForestPlan::ForestPlan(const ForestPlan& plan, const Record& features)
    : TablePlan(plan, features),
      tree_schema_(schema_),
      tree_parameters_(parameters_),
      options_(tree_parameters_, tree_schema_, labels_),
      sampler_(tree_parameters_, population(), options_.bootstrap,
               population() + labels_.merged_copies) {}

// The parameters of a fallback depend on how the trees are combined, but not on the trees.
ForestPlan::ForestPlan(const ForestPlan& forest, u32 column)
    : TablePlan(forest),
      tree_schema_(without_column(schema_, column)),
      tree_parameters_(fallback_parameters(
          start_ensemble(TreeMean(), forest.options_.tree.criterion, classes(), {}), parameters_,
          population())),
      options_(tree_parameters_, tree_schema_, labels_),
      sampler_(forest.sampler_) {}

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

Fingerprint ForestPlan::gather(Examples partition, const Extent& extent,
                               const std::vector<RowRequest>& requests) const {
  const Table& table = partition.table;
  const Labels labels = read_with_features(partition, extent);
  const Weights weights{labels.weights};
  const std::vector<u32> rows = weighted_rows(weights, table.rows);

  const size_t features = table.columns.size();
  for (const auto& [places, out] : requests) {
    for (size_t i = 0; i < places.size; ++i) {
      const u32 row = rows.at(places[i]);
      for (size_t j = 0; j < features; ++j) out(i, j) = checked_cell(j, table.columns[j].at(row));
      out(i, features) = labels.target().at(row);
      out(i, features + 1) = weights[row];
    }
  }
  const Runtime one_thread;
  ThreadPool pool(one_thread, 0);
  return Fingerprint::of(table, labels, extent.first_row, pool);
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
  for (size_t j = 0; j < features; ++j) {
    table.columns.push_back(column(j, tree_schema_.features[j].kind));
  }
  blank_unused_columns(table, tree_schema_);
  const Labels labels = make_labels(places.size, column(features, Kind::number));

  const Column weights = column(features + 1, Kind::number);
  ThreadPool pool(runtime, places.size * features * trees.size());
  Ensemble part = grow_trees(table, tree_schema_, labels, options_, sampler_, trees, pool,
                             [&](size_t tree) { return tree_weights(tree, places, weights); });
  set_features(part, features_.map(), columns_);
  return loadable({forest_learner().name, tree_parameters_.stored(), columns_,
                   labels.target().classes, std::move(part)});
}

Model ForestPlan::join(const std::vector<const Model*>& parts, Fingerprint whole) const {
  Model model = join_forests(parts);
  model.results.numbers("fingerprint") = {whole.number()};
  note_holdout(labels_, /*has_validation=*/false, model.results);
  return loadable(std::move(model));
}

std::vector<u32> ForestPlan::fallback_columns(const Model& forest) const {
  return vectorforge::fallback_columns(forest.ensemble, schema_, features_.map());
}

Model ForestPlan::add_fallback(Model forest, u32 column, const std::vector<const Model*>& parts) {
  forest.ensemble.fallbacks.push_back(
      {column, std::make_shared<const Ensemble>(join_forests(parts).ensemble)});
  // A new Model works out again which columns are read.
  return loadable({forest.type, std::move(forest.parameters), std::move(forest.schema),
                   std::move(forest.classes), std::move(forest.ensemble),
                   std::move(forest.results)});
}

}  // namespace vectorforge
