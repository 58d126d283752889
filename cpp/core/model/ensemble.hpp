// The trees of a fitted model.
#pragma once

#include "../objectives/link.hpp"
#include "outcome.hpp"
#include "quantile_function.hpp"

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
  // The share of the votes that gives each quantile. If it is empty, that is the quantile itself.
  QuantileFunction calibration;
};

struct Ensemble;

// What `predict_interval` needs. A bound is the prediction, plus the row's spread times a quantile
// of the held-out errors.
struct IntervalModel {
  // A booster of the size of the error. It reads the model's columns, and then its prediction.
  std::shared_ptr<const Ensemble> spread;
  QuantileFunction errors;                          // each divided by its row's spread
  double lowest = -kInfinity, highest = kInfinity;  // limits that y is known to keep to
};

struct Ensemble {
  Method method = Method::tree;
  // What each tree minimised. Boosted trees have squared error, which they minimise on gradients.
  std::shared_ptr<const Criterion> criterion;
  size_t classes = 0;  // 0 unless y is one column of classes
  Outcome outcome;
  std::vector<FlatTree> trees;
  KeptTargets targets;
  std::optional<IntervalModel> intervals;
  // What a pruned single tree was before pruning, so that it can be pruned again at a lower alpha.
  std::optional<FlatTree> unpruned;

  // Boosting has a tree for each score in each round.
  Link link = Link::identity;
  Numbers initial_scores;
  // The quantile of each score, if there are several. A row's scores are put in their order.
  Numbers quantiles;
  // Whether a logit score is the log-odds of class 0, and not of class 1. The Model sets it.
  bool scores_first_class = false;

  Numbers tree_weights;  // for AdaBoost only

  // A single tree as it was before any pruning.
  const FlatTree& largest_tree() const { return unpruned ? *unpruned : trees[0]; }
  // Whether y is classes, in one column or several.
  bool classifies() const { return classes > 0 || outcome.has_several_classifications(); }
  // Whether each leaf holds a survival curve. A Cox booster has one baseline hazard instead.
  bool leaves_have_curves() const { return outcome.is_survival() && method != Method::boosting; }
  bool has_logarithmic_offsets() const {
    return method != Method::boosting || link != Link::identity;
  }
  bool trees_have_classes() const { return classes > 0 && method != Method::boosting; }
  // Whether each tree predicts several targets. Boosting has a tree for each instead.
  bool has_joint_trees() const { return !outcome.targets.empty() && method != Method::boosting; }
  // Whether a leaf predicts a vector: the shares of the classes, or several targets.
  bool has_vector_leaves() const { return trees_have_classes() || has_joint_trees(); }
  // The length of what a tree of a forest predicts.
  size_t leaf_width() const {
    return has_joint_trees() ? outcome.joint_width() : std::max<size_t>(1, classes);
  }
  size_t trees_per_round() const { return std::max<size_t>(1, initial_scores.size()); }
  size_t rounds() const { return trees.size() / trees_per_round(); }
};

// An ensemble that has no trees yet.
inline Ensemble start_ensemble(Method method, std::shared_ptr<const Criterion> criterion,
                               size_t classes, Outcome outcome = {}) {
  Ensemble ensemble;
  ensemble.method = method, ensemble.criterion = std::move(criterion), ensemble.classes = classes;
  ensemble.outcome = std::move(outcome);
  return ensemble;
}

// The same, for trees like those of another ensemble.
inline Ensemble start_like(Method method, const Ensemble& other) {
  return start_ensemble(method, other.criterion, other.classes, other.outcome);
}

}  // namespace vectorforge
