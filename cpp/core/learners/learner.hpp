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

// Optional inputs that only some learners use.
struct FitExtras {
  std::optional<Examples> validation;  // for boosting; it has the training table's columns
  const Model* earlier = nullptr;      // the forest that a warm start adds trees to
  std::optional<TreeRange> part;       // the only trees of a forest to grow, on a cluster
};

// The checked input of a fit.
struct FitContext {
  const Table& table;
  const Schema& schema;
  const Labels& labels;  // its weights include the class weights
  Parameters& parameters;
  const Runtime& runtime;
  FitExtras extras;
  Record results;  // becomes Model::results

  const Target& target() const { return labels.target(); }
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
