#include "tree_sums.hpp"

namespace vectorforge {

// An export tests only for these levels, because every other label goes to the heavier child.
static Span<const u32> lighter_levels(const FlatTree& tree, const FlatNode& split) {
  return split.has(FlatNode::right_is_heavier) ? tree.subset(split).left : tree.subset(split).right;
}

TreeExporter::TreeExporter(Program& program, const Model& model, const FeatureSteps& features)
    : program_(program), model_(model), features_(features), tested_(model.feature_count()) {
  for (const FlatTree& tree : model.ensemble.trees) {
    for (const FlatNode& node : tree.nodes) {
      if (!node.has(FlatNode::by_subset)) continue;
      for (const u32 level : lighter_levels(tree, node)) tested_[node.feature()].push_back(level);
    }
  }
  for (std::vector<u32>& levels : tested_) {
    std::sort(levels.begin(), levels.end());
    levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  }
}

Value TreeExporter::read(View view) {
  const auto [j, unseen_is_high] = view;
  const Feature& feature = model_.feature(j);
  if (!has_levels(feature.kind)) return features_[j];
  if (const auto known = views_.find(view); known != views_.end()) return known->second;
  const bool is_ordered = feature.kind == Kind::ordered;
  std::vector<std::pair<std::string, double>> codes;
  for (size_t k = 0; k < (is_ordered ? feature.levels.size() : tested_[j].size()); ++k)
    codes.emplace_back(feature.levels[is_ordered ? k : tested_[j][k]],
                       static_cast<double>(k + !is_ordered));
  const double count = static_cast<double>(codes.size());
  const double other = !is_ordered ? 0 : unseen_is_high ? count : -1;
  const Value code =
      look_up(features_[j], feature, std::move(codes), other, is_ordered ? kMissing : count + 1);
  return views_.emplace(view, code).first->second;
}

void TreeExporter::add_set(const FlatTree& tree, const FlatNode& split, ExportedNode& node,
                           std::vector<u32>& codes) const {
  const std::vector<u32>& tested = tested_[split.feature()];
  node.first = static_cast<u32>(codes.size()),
  node.goes_right = !split.has(FlatNode::right_is_heavier);
  for (const u32 level : lighter_levels(tree, split))
    codes.push_back(
        static_cast<u32>(std::lower_bound(tested.begin(), tested.end(), level) - tested.begin()) +
        1);
  if (split.has(FlatNode::missing_right) == node.goes_right)
    codes.push_back(static_cast<u32>(tested.size() + 1));
  // A set cannot be empty, so it then gets a code that no row has.
  if (codes.size() == node.first) codes.push_back(static_cast<u32>(tested.size() + 2));
  node.count = static_cast<u32>(codes.size()) - node.first;
}

// 1 if the test sends the row right, 0 if left, and `otherwise` if it has no answer. `unseen` is
// the side of any label that it does not list, or -1 for none.
Value TreeExporter::side_of(const Surrogate& test, Value otherwise, double unseen) {
  const Value x = features_[test.feature], zero = program_.constant(0);
  if (!test.is_by_level) {
    const Value threshold = program_.constant(features_.threshold(test.feature, test.threshold));
    const Value side = if_above(x, threshold, program_.constant(!test.is_reversed),
                                program_.constant(test.is_reversed));
    return if_above(program_.add(Op::equals, {x, x}), zero, side, otherwise);
  }
  const Feature& feature = model_.feature(test.feature);
  std::vector<std::pair<std::string, double>> sides;
  for (size_t level = 0; level < feature.levels.size(); ++level) {
    if (const std::optional<bool> right = test.goes_right(static_cast<double>(level)))
      sides.emplace_back(feature.levels[level], *right);
  }
  const Value side = look_up(x, feature, std::move(sides), unseen, -1);
  return if_above(zero, side, otherwise, side);
}

Value TreeExporter::side_of(const FlatTree& tree, const FlatNode& split) {
  if (const auto known = sides_.find(&split); known != sides_.end()) return known->second;
  const Surrogates& surrogates = *tree.surrogates_of(split);
  Value side = program_.constant(split.has(FlatNode::missing_right));
  for (auto each = surrogates.rbegin(); each != surrogates.rend(); ++each)
    side = side_of(*each, side);
  Surrogate own;
  own.feature = split.feature(), own.is_by_level = split.is_by_level();
  if (split.has(FlatNode::by_subset)) {
    const Subset subset = tree.subset(split);
    own.left.assign(subset.left.begin(), subset.left.end());
    own.right.assign(subset.right.begin(), subset.right.end());
  } else {
    own.threshold = split.value;
  }
  side = side_of(own, side,
                 surrogates.front().serves_unlisted ? -1 : split.has(FlatNode::right_is_heavier));
  return sides_.emplace(&split, side).first->second;
}

Values TreeExporter::sum(size_t first, size_t last, const Values& starts, const Values& bases,
                         const AddEntries& add_entries) {
  Step step{Op::trees};
  Values arguments;
  std::map<View, u32> positions;  // among the arguments
  for (size_t t = first; t < last; ++t) {
    const FlatTree& tree = model_.ensemble.trees[t];
    ExportedTree& exported = step.sum.trees.emplace_back();
    for (const FlatNode& flat : tree.nodes) {
      ExportedNode& node = exported.nodes.emplace_back();
      if (flat.is_leaf()) {
        node.first = static_cast<u32>(exported.entries.size());
        add_entries(t, flat, exported.entries);
        node.count = static_cast<u32>(exported.entries.size()) - node.first;
        continue;
      }
      if (flat.has(FlatNode::has_surrogates)) {
        node.right = flat.link, node.feature = static_cast<u32>(arguments.size());
        node.threshold = 0.5;
        arguments.push_back(side_of(tree, flat));
        continue;
      }
      const bool by_order = flat.has(FlatNode::by_order);
      const View view{flat.feature(), by_order && flat.has(FlatNode::right_is_heavier)};
      const auto [entry, is_new] = positions.emplace(view, static_cast<u32>(arguments.size()));
      if (is_new) arguments.push_back(read(view));
      node.right = flat.link, node.feature = entry->second;
      if (flat.has(FlatNode::by_subset)) {
        add_set(tree, flat, node, exported.codes);
        continue;
      }
      // An unseen label must stay beyond the threshold, even where all levels go one way.
      const double levels = static_cast<double>(model_.feature(flat.feature()).levels.size());
      node.threshold = by_order ? std::clamp(flat.value, -0.5, levels - 0.5) : flat.value;
      node.threshold = features_.threshold(flat.feature(), node.threshold);
      node.goes_right = flat.has(FlatNode::missing_right);
    }
  }
  step.sum.features = arguments.size(), step.sum.has_bases = !bases.empty();
  step.results = static_cast<u32>(starts.size());
  arguments.insert(arguments.end(), starts.begin(), starts.end());
  arguments.insert(arguments.end(), bases.begin(), bases.end());
  const Value head = program_.add(std::move(step), arguments);
  Values sums;
  for (u32 k = 0; k < starts.size(); ++k) sums.push_back({&program_, head.id + k});
  return sums;
}

}  // namespace vectorforge
