// Recognising labels that look like numbers or dates, in a column that no format can read.
//
// The test is looser than that of formats.hpp: it takes "<5", "31/02/2024" and "5. Mai 2024". It
// lets a fit say what is wrong, instead of taking such a column for categories.
#pragma once

#include "../support/record.hpp"

namespace vectorforge {

// For each trimmed label, whether it looks like a number or a date. What follows a number counts as
// a unit only if few different ones occur.
std::vector<bool> find_formatted_values(const Texts& labels);

}  // namespace vectorforge
