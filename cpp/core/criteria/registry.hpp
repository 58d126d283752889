// The criteria by name.
#pragma once

#include "../data/labels.hpp"
#include "../tree/criterion.hpp"

namespace vectorforge {

Texts criterion_names();

// Reads the parameter `criterion` and the criterion's own parameters, and checks y against it.
std::shared_ptr<const Criterion> read_criterion(Parameters& parameters, const Labels& labels);

// The criterion with these settings. Its name must be one of criterion_names().
std::shared_ptr<const Criterion> make_criterion(CriterionSettings settings);

}  // namespace vectorforge
