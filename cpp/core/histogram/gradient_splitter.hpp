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
};

struct LeafRows {
  Span<const u32> rows;  // ascending
  double value;
};

// The tree that is being grown. The booster refills it before each tree.
struct BoostedTree {
  Sample sample;
  Gradients gradients;
  size_t output = 0;
  // The scores of this tree's output. A leaf adds its value to those of its rows, unless it has at
  // least `rows_to_defer` of them. It then joins its worker's list, for the booster to add.
  double* scores = nullptr;
  size_t rows_to_defer = kUnlimited;
  std::vector<std::vector<LeafRows>> deferred;
};

class GradientSplitter : public Splitter {
 public:
  GradientSplitter(const BoostingSettings& settings, BoostedTree& tree)
      : settings_(settings), tree_(tree) {}

  bool best_split(const BuildContext& context, IndexView& view, Worker& worker, Arena& arena,
                  Split& split) override;
  void after_partition(const BuildContext& context, const IndexView& parent, const Split& split,
                       IndexView& left, IndexView& right, Worker& worker) override;
  void fit_leaf(const BuildContext& context, const IndexView& view, Arena& arena,
                Node& leaf) override;
  bool allows_renumbering() const override { return false; }

 protected:
  // The root's sum comes from its rows, and any other node's from its parent's split.
  GradientSum total_of(const IndexView& view) const {
    return view.sums[1] ? GradientSum{view.sums[0], view.sums[1]}
                        : tree_.gradients.sum(view.row_list());
  }
  static void set_total(IndexView& view, GradientSum total) {
    view.sums[0] = total[0], view.sums[1] = total[1];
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
    // The scorer's weights are hessians, so the partitioner must sum the row weights to find the
    // heavier child.
    context.min_leaf_weight = settings_.min_hessian;
    split.weighs_children = true;
    if (view.path) settings_.interactions->find_allowed(*view.path, allowed_);
    const auto search_allowed = [&](Search<Scorer>& part, Span<const DrawnFeature> picks) {
      if (!view.path) return search_features(part, picks);
      std::vector<DrawnFeature> kept;
      std::copy_if(picks.begin(), picks.end(), std::back_inserter(kept),
                   [&](DrawnFeature pick) { return allowed_[pick.feature]; });
      search_features(part, {kept.data(), kept.size()});
    };
    if (!search_node(scorer, context, view, worker, arena, split, search_allowed)) return false;
    if (settings_.interactions)
      view.path = &(*arena.make<FeaturePath>() = {split.rule.feature, view.path});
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
