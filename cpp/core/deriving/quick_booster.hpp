// A short, coarse booster on a study's rows, for a first look at them.
#pragma once

#include "../boosting/derived_tables.hpp"
#include "study.hpp"

namespace vectorforge {

// Each feature's share of its gain. The first trees gain far the most. To `favour_detail`, each
// tree's gains are divided by the root of their sum.
Numbers quick_gains(const FeatureTable& features, const Study& study, size_t rounds,
                    bool favour_detail, Random random, Worker& worker);

// The study, with the residuals that those features leave.
Study left_unexplained(const FeatureTable& features, Study study, Worker& worker);

}  // namespace vectorforge
