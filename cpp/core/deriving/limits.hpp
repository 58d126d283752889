// The limits on deriving features, from which a cluster estimates the memory that it takes.
#pragma once

#include "../support/basics.hpp"

namespace vectorforge {

// A table of fewer than kRowsToSample rows is studied whole. That includes all that are
// cross-validated.
inline constexpr size_t kRowsToSample = 120'000, kSampledRows = 100'000, kScreenedRows = 6000;

// The most features of each sort: for a column of times, for one of words, and for the whole table.
inline constexpr size_t kCalendarParts = 5, kMostWords = 32, kMostWordScores = 24,
                        kMostSearched = 16;

}  // namespace vectorforge
