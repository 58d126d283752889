// The checked input of a fit, which every learner is given.
#pragma once

#include "../data/labels.hpp"
#include "../model/model.hpp"
#include "../support/parameters.hpp"
#include "../support/thread_pool.hpp"

namespace vectorforge {

// The half-open range [first, last) of a forest's trees.
struct TreeRange {
  size_t first = 0, last = 0;

  size_t size() const { return last - first; }
};

struct ShardBins;
struct DerivedTables;

// Optional inputs that only some learners use.
struct FitExtras {
  std::optional<Examples> validation;  // for boosting; it has the training table's columns
  const Model* earlier = nullptr;      // the model that a warm start adds trees to
  std::optional<TreeRange> part;       // the only trees of a forest to grow, on a cluster
  const ShardBins* binned = nullptr;   // for boosting on a cluster
  bool is_fallback =
      false;  // whether this is the model for unseen labels; see learners/fallbacks.hpp
  bool has_users_groups =
      false;                // in a fallback, whose groups are otherwise the labels of its column
  bool is_drop_in = false;  // whether rows are to be drawn and held out as scikit-learn does
  const DerivedTables* derived = nullptr;  // if the fit's table is one of those, and not the user's
};

struct FitContext {
  const Table& table;
  const Schema& schema;
  // What the learner fits. Its weights include the class weights. It is `given`, except where
  // tree_labels.hpp has derived another y from survival times or an offset.
  const Labels& labels;
  const Labels& given;
  const Outcome& outcome;
  Parameters& parameters;
  const Runtime& runtime;
  FitExtras extras;
  Record results;  // becomes Model::results

  const Target& target() const { return labels.target(); }
  // The classes of y, if it is one column of them.
  size_t classes() const { return outcome.targets.empty() ? target().classes.size() : 0; }
};

}  // namespace vectorforge
