#include "abridging.hpp"

#include "../data/matching.hpp"
#include "../data/training_set.hpp"
#include "members.hpp"

namespace vectorforge {

namespace {

// For some columns, the labels that they are to have.
using NewLabels = std::map<size_t, Texts>;

Span<const u32> lighter_side(const FlatTree& tree, const FlatNode& split) {
  return split.has(FlatNode::right_is_heavier) ? tree.subset(split).left : tree.subset(split).right;
}

// Rewrites the splits on the columns in `codes`, which gives the new position of each level. Those
// splits then list only their lighter sides.
void recode(FlatTree& tree, const Schema& schema, const std::map<size_t, std::vector<u32>>& codes) {
  TreeWriter writer(schema, tree.weight_exponent);
  for (const FlatNode& flat : tree.nodes) {
    if (!flat.has(FlatNode::by_subset)) continue;
    Node node;
    Subset subset;
    std::vector<u32> lighter;
    node.rule = tree.rule(flat, subset);
    if (const auto found = codes.find(flat.feature()); found != codes.end()) {
      for (const u32 code : lighter_side(tree, flat)) lighter.push_back(found->second[code]);
      subset = {};
      (node.rule.left_is_heavier ? subset.right : subset.left) =
          Span<const u32>{lighter.data(), lighter.size()};
    }
    writer.add_split(node);
  }
  FlatTree written = writer.finish();
  tree.subsets = std::move(written.subsets);
  tree.codes = std::move(written.codes);
  tree.bits = std::move(written.bits);
}

// The new labels are sorted, and include each one that a lighter side lists.
void relabel(Model& model, NewLabels labels) {
  if (labels.empty()) return;
  const FeatureMap features = model.ensemble.features;
  const Schema before = features.is_identity() ? Schema{} : model.schema;
  std::map<size_t, std::vector<u32>> codes;
  for (auto& [column, levels] : labels) {
    Feature& feature = model.schema.features[column];
    std::vector<u32>& positions = codes[column];
    for (const std::string& label : std::exchange(feature.levels, std::move(levels)))
      positions.push_back(static_cast<u32>(feature.find(label).value_or(0)));
  }
  for_each_tree(model.ensemble, [&](FlatTree& tree) { recode(tree, model.schema, codes); });
  if (!features.is_identity())
    set_features(model.ensemble, features.relabelled(before, model.schema), model.schema);
}

}  // namespace

Model abridged(Model model, const Host& host) {
  Schema& schema = model.schema;
  std::map<size_t, std::vector<u8>> needed;
  for (size_t j = 0; j < schema.features.size(); ++j) {
    if (has_many_levels(schema.features[j]) || schema.omitted_labels.count(j))
      needed[j].resize(schema.features[j].levels.size());
  }
  if (needed.empty()) return model;
  for_each_tree(model.ensemble, [&](const FlatTree& tree) {
    for (const FlatNode& node : tree.nodes) {
      if (!node.has(FlatNode::by_subset)) continue;
      const auto found = needed.find(node.feature());
      if (found == needed.end()) continue;
      for (const u32 code : lighter_side(tree, node)) found->second[code] = 1;
    }
  });
  for (const DerivedFeature& feature : model.ensemble.features.derived()) {
    const auto keep = [&](size_t k, u32 part) {
      if (part > 0 && needed.count(feature.sources[k])) needed[feature.sources[k]][part - 1] = 1;
    };
    for (const auto& [first, second] : feature.keys) keep(0, first), keep(1, second);
  }
  for (const Fallback& fallback : model.ensemble.fallbacks) {
    if (const auto found = needed.find(fallback.column); found != needed.end())
      std::fill(found->second.begin(), found->second.end(), u8{1});
  }
  NewLabels labels;
  for (const auto& [column, is_needed] : needed) {
    const Texts& levels = schema.features[column].levels;
    labels[column] = labels_to_keep(levels, is_needed, host);
    schema.omitted_labels[column] = levels.size() - labels[column].size();
  }
  relabel(model, std::move(labels));
  return model;
}

Model with_labels(Model model, const Schema& schema) {
  NewLabels labels;
  for (const auto& [column, omitted] : model.schema.omitted_labels) {
    if (column >= schema.features.size() || schema.features[column].kind != Kind::category)
      continue;
    const Texts &own = model.schema.features[column].levels, &all = schema.features[column].levels;
    if (omitted > 0 && std::includes(all.begin(), all.end(), own.begin(), own.end()))
      labels[column] = all;
  }
  relabel(model, std::move(labels));
  return model;
}

Model with_labels_of(const Model& model, const Table& table, const std::vector<u32>& columns) {
  Schema schema = model.schema;
  for (const u32 j : columns) {
    const auto omitted = schema.omitted_labels.find(j);
    if (omitted == schema.omitted_labels.end() || omitted->second == 0) continue;
    if (table.rows == 0 || table.columns.size() != schema.features.size()) continue;
    Table alone{table.rows, {table.columns[j]}, {}};
    schema.features[j] = Schema{{schema.features[j]}}.extended(alone).features[0];
  }
  return with_labels(model, schema);
}

}  // namespace vectorforge
