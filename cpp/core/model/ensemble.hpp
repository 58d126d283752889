// The trees of a fitted model.
#pragma once

#include "../objectives/link.hpp"
#include "../tree/flat_tree.hpp"

namespace vectorforge {

inline constexpr size_t kMaxTrees = 1'000'000;

// How the trees' results are combined.
enum class Method {
  tree,      // there is one tree
  forest,    // the mean of the trees
  boosting,  // the sum of the trees and the initial scores, through a link
  adaboost   // a weighted vote, or a weighted median
};

// The training targets that a forest keeps for `predict_quantiles`.
struct KeptTargets {
  Numbers values, weights;  // in order of value; no weights when all are equal
  // For each tree, `members` lists the targets' positions grouped by leaf, and `starts` gives where
  // each node's group begins.
  std::vector<std::vector<u32>> members, starts;
};

struct Ensemble {
  Method method = Method::tree;
  // What each tree minimised. Boosted trees have squared error, which they minimise on gradients.
  std::shared_ptr<const Criterion> criterion;
  size_t classes = 0;  // 0 for regression
  size_t outputs = 1;  // the length of a leaf's vector, in a regression tree or forest
  std::vector<FlatTree> trees;
  KeptTargets targets;
  // What a pruned single tree was before pruning, so that it can be pruned again at a lower alpha.
  std::optional<FlatTree> unpruned;

  // Boosting has a tree for each score in each round.
  Link link = Link::identity;
  Numbers initial_scores;
  // Whether a logit score is the log-odds of class 0, and not of class 1. The Model sets it.
  bool scores_first_class = false;

  Numbers tree_weights;  // for AdaBoost only

  bool trees_have_classes() const { return classes > 0 && method != Method::boosting; }
  // Whether a leaf stands for a vector: the shares of the classes, or several outputs.
  bool has_vector_leaves() const { return trees_have_classes() || outputs > 1; }
  size_t trees_per_round() const { return std::max<size_t>(1, initial_scores.size()); }
  size_t rounds() const { return trees.size() / trees_per_round(); }
};

// An ensemble that has no trees yet.
inline Ensemble start_ensemble(Method method, std::shared_ptr<const Criterion> criterion,
                               size_t classes) {
  Ensemble ensemble;
  ensemble.method = method, ensemble.criterion = std::move(criterion), ensemble.classes = classes;
  return ensemble;
}

}  // namespace vectorforge
