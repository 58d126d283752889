// Keeping a few extreme rows from deciding an automatic fit.
//
// Held-out rows cannot tell whether one enormous y or weight has been overfitted, since it is
// either among them or among the training rows. So such a row is pulled in to a wide limit, which
// the other rows set. Ordinary tables, heavy tails included, stay as they are.
#pragma once

#include "../fitting/fit_context.hpp"

namespace vectorforge {

// The labels with such weights, and under squared error such y, at their limits. There is nothing
// if no row is beyond them.
std::optional<Labels> tame_extremes(const FitContext& fit);

}  // namespace vectorforge
