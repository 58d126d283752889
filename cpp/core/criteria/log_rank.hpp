// What the parts of the survival criterion share, and what the model file needs of it.
#pragma once

#include "../tree/options.hpp"

namespace vectorforge {

// Gives every node of a grown tree its log hazard ratio, and every leaf its loss. It needs only the
// leaves' time codes. `has_whole_weights` says whether a weight is a number of rows.
void fit_log_risks(Node& root, const TreeOptions& options, bool has_whole_weights);

// The criterion of the survival trees that release 0.2.0 stored. Their values are mean log-rank
// scores, so a split node's follows from its children's. No fit uses it.
std::shared_ptr<const Criterion> mean_score_criterion();

}  // namespace vectorforge
