// How a number, a boolean or a time is spelled when it serves as a label.
//
// Stored models hold categories and classes in these spellings, so a change here stops them from
// matching their input. A missing value is the empty text.
#pragma once

#include "../support/record.hpp"

namespace vectorforge {

// A whole number has all of its digits and no point: "100000". Any other number has the fewest
// digits that read back as the same double: "0.1", "1e-05".
std::string spell_number(double value);

// "TRUE" or "FALSE".
std::string spell_boolean(bool value);

// "2021-03-01" at midnight UTC, and otherwise "2021-03-01 09:30:00", followed by any fraction of a
// second and any offset from UTC: "2021-03-01 09:30:00.250000+01:00".
//
// `seconds` is the time on the local clock since 1970, and is rounded to a microsecond. A host with
// a more exact clock gives whole `seconds`, and the rest as `nanoseconds`. `utc_offset` is in
// seconds, and is missing for a time without a zone.
std::string spell_time(double seconds, double nanoseconds = 0, double utc_offset = kMissing);

// Spells the array "values" of `labels`, whose `type` is "number", "boolean" or "time". Times may
// come with the arrays "nanoseconds" and "utc_offsets".
Texts spell_labels(const std::string& type, Record labels);

}  // namespace vectorforge
