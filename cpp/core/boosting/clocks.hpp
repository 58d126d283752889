// The columns that mostly tell the time, such as a date, a year or a running number.
//
// Later rows lie beyond all their training values, so trees treat those rows as they do the last
// days that they saw. That follows a trend, but it also carries on whatever was odd about those
// days. So automatic boosting for later rows tries its recipes without such columns too.
#pragma once

#include "booster.hpp"

namespace vectorforge {

// A flag for each feature: whether most of the later half of the rows lie outside the range of the
// earlier half. It is null if there are no times or no bins, or if no feature or every one is such.
std::shared_ptr<const std::vector<u8>> find_clocks(const BoostingData& data, Worker& worker);

}  // namespace vectorforge
