// A learner turns a table and its labels into an ensemble of trees.
#pragma once

#include "../fitting/fit_context.hpp"

namespace vectorforge {

struct Learner {
  std::string name;           // the class name in Python and in R
  ParameterTable parameters;  // starts with label_parameters()
  Ensemble (*fit)(FitContext&);
  LabelSupport labels = {};
  // If so, its loss takes survival times and offsets as they are, and a warm start takes new rows.
  bool boosts_gradients = false;
};

// Every learner of trees. registry.cpp lists them.
const std::vector<Learner>& learners();

// Null if no learner of trees has that name.
const Learner* find_learner(const std::string& name);

}  // namespace vectorforge
