// A tree's nodes in words.
#pragma once

#include "../model/model.hpp"
#include "../tree/statistics.hpp"
#include "exposure.hpp"
#include "wording.hpp"

namespace vectorforge {

// The significant digits of the numbers in a text.
struct Digits {
  int thresholds, values, percents;
};

// Rounds to `digits` significant digits, but always keeps the integer part and `decimals` more.
std::string rounded(double value, int digits, int decimals = 1);

// A share as a percentage. Only a share of 1 is shown as 100%.
std::string percent_text(double share, int digits);

// The condition that the rows on one side of a split meet.
struct Condition {
  Condition(const Model& model, const FlatTree& tree, const FlatNode& node, bool right, int digits,
            const Wording& wording = {});

  std::string text() const;

  std::string column;
  std::string test;  // such as "<= 2.5" or "is missing", or "in" before the labels
  Texts labels;      // the categories, each quoted if it could be misread
  bool or_missing = false;
};

// The condition under which a surrogate sends a row left.
std::string surrogate_text(const Model& model, const FlatTree& tree, const Surrogate& surrogate,
                           int digits, const Wording& wording);

// The statistics to show of a tree's nodes. A single tree's classes follow the model's costs.
NodeStatistics shown_statistics(const Model& model, const FlatTree& tree);

// What the nodes hold besides one value: each target's prediction, or the median survival time.
Numbers node_details(const Ensemble& ensemble, const FlatTree& tree);

// One target's prediction in a tree of several: a number, or the label of a class.
std::string target_text(const TargetColumn& target, double prediction, int digits,
                        const Wording& wording);

// A survival tree's risk, to three decimals, and a median survival time.
std::string risk_text(double risk);
std::string median_text(double time, int digits, const Wording& wording = {});

// A node's events and its exposure or time at risk, as phrases such as "12 events".
Texts exposure_phrases(const Ensemble& ensemble, const NodeExposure& totals, size_t node,
                       int digits, const Wording& wording);

// Whether the rows of a tree did not all weigh 1.
bool is_weighted(const FlatTree& tree, const NodeStatistics& statistics);

// The condition of a tree's root.
std::string root_text(const Model& model, size_t tree, const Wording& wording);

// Calls visit(node, parent) for each node down to `max_depth`, in preorder. The root is its own
// parent.
template <class Visit>
void walk_nodes(const std::vector<u32>& depths, size_t max_depth, Visit visit) {
  std::vector<size_t> ancestors;
  for (size_t i = 0; i < depths.size(); ++i) {
    if (depths[i] > max_depth) continue;
    ancestors.resize(depths[i]);
    visit(i, ancestors.empty() ? i : ancestors.back());
    ancestors.push_back(i);
  }
}

// One line for each node of one of the model's trees, down to `max_depth`. With `surrogates`, a
// split that has any gets a second line for them.
std::string rules(const Model& model, size_t tree, size_t max_depth, Digits digits,
                  const Wording& wording = {}, bool surrogates = true);

}  // namespace vectorforge
