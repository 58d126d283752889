// A learner turns a table and its labels into an ensemble of trees.
#pragma once

#include "../data/training_set.hpp"
#include "../model/model.hpp"

namespace vectorforge {

// The half-open range [first, last) of a forest's trees.
struct TreeRange {
  size_t first = 0, last = 0;

  size_t size() const { return last - first; }
};

struct BinnedColumn;

// Optional inputs that only some learners use.
struct FitExtras {
  std::optional<Examples> validation;  // for boosting; it has the training table's columns
  const Model* earlier = nullptr;      // the model that a warm start adds trees to
  std::optional<TreeRange> part;       // the only trees of a forest to grow, on a cluster
  // For boosting on a cluster, which keeps only the bins of the table's columns, one for each.
  const std::vector<BinnedColumn>* binned = nullptr;
};

// The checked input of a fit.
struct FitContext {
  const Table& table;
  const Schema& schema;
  // What the learner fits. Its weights include the class weights. It is `given`, except where
  // tree_labels.hpp has made a survival y or an offset into a plain regression.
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

struct Learner {
  std::string name;  // the class name in Python and in R
  Method method;
  ParameterTable parameters;  // starts with label_parameters()
  Ensemble (*fit)(FitContext&);
  LabelSupport labels = {};
};

// Every learner of trees. registry.cpp lists them.
const std::vector<Learner>& learners();

// Null if no learner of trees has that name.
const Learner* find_learner(const std::string& name);

}  // namespace vectorforge
