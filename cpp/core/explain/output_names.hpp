// What a model's outputs are called in tables, rules and drawings.
#pragma once

#include "wording.hpp"

namespace vectorforge {

// One column of a prediction: its position there, and its name.
struct NamedOutput {
  size_t position;
  std::string name;  // a class, a column of y, "column=class" or a quantile; empty for one number
};

// The columns of a classifier's probabilities, or else of a model's predictions. Classes are in
// their declared order.
std::vector<NamedOutput> named_outputs(const Model& model);

// An output's name as a column of a table, such as "probability_setosa" or "prediction".
std::string column_name_of(const Model& model, const NamedOutput& output);

// What a booster's tree adds to, such as "class setosa". It is empty if there is only one score.
std::string score_name(const Model& model, size_t tree, const Wording& wording = {});

}  // namespace vectorforge
