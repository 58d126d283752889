// Recognising numbers and dates that were formatted for people to read.
//
// They are never converted, because "1,234" and "01/02/2024" mean different things in different
// countries. Recognising them lets a fit say so, instead of taking them for categories.
#pragma once

#include "../support/record.hpp"

namespace vectorforge {

// For each trimmed label, whether it is a number or a date in some spelling, such as "1,234.5",
// "$12", "12 kg", "45%", "31/12/2024" or "5 Jan 2024". Letters after a number count as a unit only
// if few different ones occur, so that seats and house numbers such as "12b" stay labels.
std::vector<bool> find_formatted_values(const Texts& labels);

}  // namespace vectorforge
