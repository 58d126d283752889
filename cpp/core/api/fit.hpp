// Fitting a tree model by its name.
#pragma once

#include "../learners/learner.hpp"

namespace vectorforge {

struct FitRequest {
  std::string type;  // a learner's name
  Record parameters;
  Examples training;
  FitExtras extras = {};
};

struct Fit {
  Model model;
  // For each class of each target, a row of y from which to take its label. It is empty if a warm
  // start has kept the classes of the earlier model.
  std::vector<u32> example_rows;
};

Fit fit_model(FitRequest request, const Runtime& runtime);

// The parameter table of any model, as describe_parameters gives it.
Record parameter_table(const std::string& type);

}  // namespace vectorforge
