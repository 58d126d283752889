// The columns that mostly tell the time, such as a date, a year or a running number.
//
// Later rows lie beyond all their training values, so trees treat those rows as they do the last
// days that they saw. That follows a trend, but it also carries on whatever was odd about those
// days. So automatic boosting for later rows tries its recipes without such columns too.
#pragma once

#include "booster.hpp"
#include "derived_tables.hpp"

namespace vectorforge {

// The other choices of features to try, each as a flag for every feature that it leaves out. One
// leaves out the clocks: the features in which most of the later half of the rows lie outside the
// range of the earlier half. One leaves out the parts of the month and the year, which can take a
// trend for a cycle. There are none without times.
std::vector<std::shared_ptr<const std::vector<u8>>> forecast_variants(const BoostingData& data,
                                                                      const DerivedTables* derived,
                                                                      Worker& worker);

}  // namespace vectorforge
