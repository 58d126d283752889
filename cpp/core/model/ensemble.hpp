// The trees of a fitted model.
#pragma once

#include "../support/memo.hpp"
#include "combination.hpp"
#include "feature_map.hpp"
#include "outcome.hpp"
#include "quantile_function.hpp"

#include <typeinfo>

namespace vectorforge {

inline constexpr size_t kMaxTrees = 1'000'000;
inline constexpr size_t kMaxFallbacks = 2;

// The training targets that a forest keeps for `predict_quantiles`.
struct KeptTargets {
  Numbers values, weights;  // in order of value; no weights when all are equal
  // For each tree, `members` lists the targets' positions grouped by leaf, and `starts` gives where
  // each node's group begins.
  std::vector<std::vector<u32>> members, starts;
  // The share of the votes that gives each quantile. If it is empty, that is the quantile itself.
  QuantileFunction calibration;
};

// What `predict_interval` needs. A bound is the prediction, plus the row's spread times a quantile
// of the held-out errors.
struct IntervalModel {
  // A booster of the size of the error. Its features are the model's, and then its prediction.
  std::shared_ptr<const Ensemble> spread;
  QuantileFunction errors;                          // each divided by its row's spread
  double lowest = -kInfinity, highest = kInfinity;  // limits that y is known to keep to
};

// The intervals of rows whose date is later than that of every training row.
struct LaterIntervals {
  u32 column;
  double latest;  // in the training rows
  IntervalModel intervals;
};

// What predicts the rows that have an unseen label in one column: the same learner, fitted without
// that column. It has no fallbacks of its own.
struct Fallback {
  u32 column;
  std::shared_ptr<const Ensemble> ensemble;
};

struct Checkpoint;
class CompiledTrees;

// Keeps an ensemble's trees once they are compiled. It is off until Model::keep_compiled_trees
// turns it on, and off again in a copy or a move, since a fit may yet change those.
struct CompiledMemo : Memo<std::shared_ptr<const CompiledTrees>> {
  CompiledMemo() = default;
  CompiledMemo(const CompiledMemo&) noexcept : Memo() {}
  CompiledMemo& operator=(const CompiledMemo& other) noexcept {
    return Memo::operator=(other), is_on = false, *this;
  }

  mutable std::atomic<bool> is_on{false};
};

struct Ensemble {
  std::shared_ptr<const Combination> combination;
  // What each tree minimised, or null if the leaves hold scores.
  std::shared_ptr<const Criterion> criterion;
  size_t classes = 0;  // 0 unless y is one column of classes
  Outcome outcome;
  FeatureMap features;  // what the trees' splits refer to
  std::vector<FlatTree> trees;
  KeptTargets targets;
  std::optional<IntervalModel> intervals;
  std::optional<LaterIntervals> later;
  std::vector<Fallback> fallbacks;  // a row takes the first whose column it has an unseen label in
  // What a pruned single tree was before pruning, so that it can be pruned again at a lower alpha.
  std::optional<FlatTree> unpruned;
  // After a warm start of a booster, what makes the next one quick. It is never stored.
  std::shared_ptr<const Checkpoint> checkpoint;
  CompiledMemo compiled;

  // The combination if it is of exactly that class, and otherwise null.
  template <class Way>
  const Way* combined_by() const {
    const Combination& own = *combination;
    return typeid(own) == typeid(Way) ? static_cast<const Way*>(&own) : nullptr;
  }
  template <class Way>
  void combine_by(Way way) {
    combination = std::make_shared<const Way>(std::move(way));
  }

  // A single tree as it was before any pruning.
  const FlatTree& largest_tree() const { return unpruned ? *unpruned : trees[0]; }
  // Whether y is classes, in one column or several.
  bool classifies() const { return classes > 0 || outcome.has_several_classifications(); }
  bool trees_predict_y() const { return !combination->leaves_hold_scores(); }
  // Whether each leaf holds a survival curve. A Cox booster has one baseline hazard instead.
  bool leaves_have_curves() const { return outcome.is_survival() && trees_predict_y(); }
  bool trees_have_classes() const { return classes > 0 && trees_predict_y(); }
  // Whether each tree predicts several targets. A ScoreSum has a tree for each instead.
  bool has_joint_trees() const { return !outcome.targets.empty() && trees_predict_y(); }
  // Whether a leaf predicts a vector: the shares of the classes, or several targets.
  bool has_vector_leaves() const { return trees_have_classes() || has_joint_trees(); }
  // The length of what a tree of a forest predicts.
  size_t leaf_width() const {
    return has_joint_trees() ? outcome.joint_width() : std::max<size_t>(1, classes);
  }
  size_t trees_per_round() const { return combination->trees_per_round(); }
  size_t rounds() const { return trees.size() / trees_per_round(); }
};

// An ensemble that has no trees yet.
template <class Way>
Ensemble start_ensemble(Way way, std::shared_ptr<const Criterion> criterion, size_t classes,
                        Outcome outcome = {}) {
  Ensemble ensemble;
  ensemble.combine_by(std::move(way));
  ensemble.criterion = std::move(criterion), ensemble.classes = classes;
  ensemble.outcome = std::move(outcome);
  return ensemble;
}

// The same, for trees like those of another ensemble.
template <class Way>
Ensemble start_like(Way way, const Ensemble& other) {
  Ensemble ensemble = start_ensemble(std::move(way), other.criterion, other.classes, other.outcome);
  ensemble.features = other.features;
  return ensemble;
}

}  // namespace vectorforge
