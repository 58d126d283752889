// The splitter that grows a boosted tree on the ordinary builder, with an exact search.
#pragma once

#include "../tree/search/search.hpp"
#include "category_sums.hpp"
#include "interactions.hpp"

namespace vectorforge {

// What a booster's trees share. `l2` and `min_hessian` are in the objective's units.
struct BoostingSettings {
  const Objective& objective;
  const ScoredRows& rows;
  SumScratch* scratch;  // one for each worker
  double learning_rate, l2, min_hessian;
  // If this is not 0, a node tries only about that many of the cuts between a feature's bins,
  // evenly spaced from a random start. The sum of many such trees is smoother.
  size_t cuts = 0;
  const InteractionGroups* interactions = nullptr;
  const std::vector<u8>* unused =
      nullptr;  // if it is set, flags the features that no split may test

  // What the model stores for a leaf whose best value is `best`.
  double leaf_value(double best, Bounds bounds) const {
    return objective.to_model(
               objective.shrink(std::clamp(best, bounds.low, bounds.high), learning_rate)) +
           0.0;
  }
};

// Under a monotonic constraint of that sign, the bounds of two children meet halfway between their
// values. Both start as the parent's.
inline void meet_halfway(double left_value, double right_value, double sign, Bounds& left,
                         Bounds& right) {
  if (sign == 0) return;
  const double middle = std::clamp(midpoint(left_value, right_value), left.low, left.high);
  (sign > 0 ? left : right).high = (sign > 0 ? right : left).low = middle;
}

// What the splitters keep about a node while its tree grows. The builder's arena owns it.
struct BoostedNode {
  u64 total[GradientSum::kWords];  // the sum over its rows, which is empty until it is known
  Histogram* histogram;            // null if it has none
  const FeaturePath* path;         // kept only under interaction constraints
  BoostedNode* children;           // two of them, once it has a split
};

// The tree that is being grown. The booster refills it before each tree.
struct BoostedTree {
  std::optional<Derivatives> derivatives;
  Sample sample;
  bool is_thinned = false;  // whether the sample has only some of their rows, drawn by their size
  Gradients gradients;
  BoostedNode root{};
  double* scores = nullptr;  // of its output
  Buffer<u8> leaves;         // by row, while those of a small tree are being fitted
};

class GradientSplitter : public Splitter {
 public:
  GradientSplitter(const BoostingSettings& settings, BoostedTree& tree)
      : settings_(settings), tree_(tree) {}

  bool best_split(const BuildContext& context, IndexView& view, Worker& worker, Arena& arena,
                  Split& split) override;
  void complete_rule(const BuildContext& context, const IndexView& view, Cut cut,
                     const Partition& parts, Rule& rule) const override;
  void after_partition(const BuildContext& context, const IndexView& parent, const Split& split,
                       IndexView& left, IndexView& right, Worker& worker) override;
  void fit_leaf(const BuildContext& context, const IndexView& view, Arena& arena,
                Node& leaf) override;
  bool allows_renumbering() const override { return false; }

 protected:
  BoostedNode& node_of(const IndexView& view) const {
    return view.state ? *static_cast<BoostedNode*>(view.state) : tree_.root;
  }
  // The root's sum comes from its rows, and any other node's from its parent's split.
  GradientSum total_of(const IndexView& view) const {
    const GradientSum known = GradientSum::load(node_of(view).total);
    return known.is_empty() ? tree_.gradients.sum(view.row_list()) : known;
  }
  void set_total(const IndexView& view, GradientSum total) const {
    total.store(node_of(view).total);
  }

  NewtonScorer make_scorer(const IndexView& view, GradientSum total) const {
    return {tree_.gradients,  view, total, settings_.l2, settings_.objective.refits_leaves(),
            settings_.scratch};
  }

  // Calls search_node, and applies boosting's rules for whether a split is allowed. The node must
  // not be pure.
  template <class Scorer, class SearchFeatures>
  bool search(const Scorer& scorer, SearchFeatures search_features, BuildContext context,
              IndexView& view, Worker& worker, Arena& arena, Split& split) {
    context.min_leaf_weight = settings_.min_hessian;  // The scorer's weights are hessians.
    const FeaturePath* path = node_of(view).path;
    if (path) settings_.interactions->find_allowed(*path, allowed_);
    const auto search_allowed = [&](Search<Scorer>& part, Span<const DrawnFeature> picks) {
      if (!path && !settings_.unused) return search_features(part, picks);
      std::vector<DrawnFeature> kept;
      std::copy_if(picks.begin(), picks.end(), std::back_inserter(kept), [&](DrawnFeature pick) {
        return (!path || allowed_[pick.feature]) &&
               !(settings_.unused && (*settings_.unused)[pick.feature]);
      });
      search_features(part, {kept.data(), kept.size()});
    };
    if (!search_node(scorer, context, view, worker, arena, split, search_allowed)) return false;
    if (settings_.interactions) path = &(*arena.make<FeaturePath>() = {split.rule.feature, path});
    BoostedNode* children = node_of(view).children = arena.make<BoostedNode>(2);
    children[0].path = children[1].path = path;
    return split.gain > 0 || settings_.l2 == 0;
  }

  const BoostingSettings& settings_;
  BoostedTree& tree_;

 private:
  double newton_step(const IndexView& view) const;
  double refitted_value(const IndexView& view);

  std::vector<u8> allowed_;  // by feature, in the node that is being searched
};

}  // namespace vectorforge
