// A learner turns a table and its labels into an ensemble of trees.
#pragma once

#include "../fitting/fit_context.hpp"

namespace vectorforge {

enum class CopiesAre {
  ignored,  // no result depends on which rows are copies
  marked,   // Labels::copy_of keeps them in one fold
  merged    // the fit sees the distinct rows, with the weights of their copies
};

struct Learner {
  std::string name;           // the class name in Python and in R
  ParameterTable parameters;  // starts with label_parameters()
  Ensemble (*fit)(FitContext&);
  // What a fit with these parameters needs done about copies of rows, given whether it has a
  // validation set, and whether the table has a column of many categories.
  CopiesAre (*copies)(const Parameters&, bool has_validation, bool has_many_categories);
  LabelSupport labels = {};
  // If so, its loss takes survival times and offsets as they are, and a warm start takes new rows.
  bool boosts_gradients = false;
  // Whether its ensembles may get other trees for unseen labels; see fallbacks.hpp.
  bool has_fallbacks = true;
};

// Every learner of trees. registry.cpp lists them.
const std::vector<Learner>& learners();

// Null if no learner of trees has that name.
const Learner* find_learner(const std::string& name);

}  // namespace vectorforge
