// The objectives by name.
#pragma once

#include "objective.hpp"

namespace vectorforge {

Texts objective_names();

// Whether the parameters of any learner choose the ranking loss.
bool ranks(const Parameters& parameters);
// Whether they choose that or the user's function, whose scores need not be on the scale of y.
bool scores_freely(const Parameters& parameters);

// The row of `loss`, or of an objective's own parameter, for a learner to place in its table.
const Parameter& objective_parameter(const std::string& name);

// Reads the parameter `loss` and the objective's own parameters, and checks y against it.
std::unique_ptr<Objective> read_objective(Parameters& parameters, const Target& target);
// The objective that a model was fitted with, given all of its stored parameters.
std::unique_ptr<Objective> restore_objective(const Record& stored, const Target& target);

// The objective of that name, whatever the mode.
std::unique_ptr<Objective> make_objective(const std::string& name, Parameters& parameters,
                                          const Target& target);
// The same for one that has no parameters of its own.
std::unique_ptr<Objective> make_objective(const std::string& name, const Target& target);

}  // namespace vectorforge
