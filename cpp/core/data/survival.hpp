// Right-censored times, in the form that survival trees learn from.
//
// A row's *time code* is 2j if its event came at the j-th of the distinct event times, counting
// from 1, and 2j + 1 if it was censored after j of them. So codes rise with time, an event comes
// before a censoring at the same time, and the weight of each code is all that a Kaplan-Meier curve
// needs.
#pragma once

#include "labels.hpp"

namespace vectorforge {

// The distinct times of the events of positive weight, ascending.
Numbers event_times(const Labels& labels);

inline size_t time_code_count(size_t event_times) { return 2 * event_times + 2; }

// Replaces each time with its code.
Labels with_time_codes(const Labels& labels);

}  // namespace vectorforge
