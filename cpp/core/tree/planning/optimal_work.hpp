// How long the search for an optimal tree would take, so that a hopeless one is refused at once.
#pragma once

#include "../splitter.hpp"

namespace vectorforge {

// Throws if growing that many optimal trees on the sample is past the limit of work.
void check_optimal_work(const TrainingSet& data, const Sample& sample, const TreeOptions& options,
                        size_t trees);

}  // namespace vectorforge
