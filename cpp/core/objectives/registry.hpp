// The objectives by name.
#pragma once

#include "objective.hpp"

namespace vectorforge {

inline constexpr double kDefaultTweediePower = 1.5;

Texts objective_names();

// Reads the parameter `loss` and the objective's own parameters, and checks y against it.
std::unique_ptr<Objective> read_objective(Parameters& parameters, const Target& target);

// The objective of that name, whatever the mode.
std::unique_ptr<Objective> make_objective(const std::string& name, Parameters& parameters,
                                          const Target& target);
// The same for one that has no parameters of its own.
std::unique_ptr<Objective> make_objective(const std::string& name, const Target& target);

}  // namespace vectorforge
