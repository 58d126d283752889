#include "value_rules.hpp"

#include "../support/text.hpp"
#include "container.hpp"

namespace vectorforge {

namespace {

constexpr double kLargestDouble = std::numeric_limits<double>::max();
// These are far above any real loss or weight, and low enough that no sum of them overflows.
constexpr double kLargestLoss = 0x1p900, kLargestWeight = 0x1p64;

[[noreturn]] void reject_value(const char* array) {
  reject_file(quoted(array) + " has a value out of range");
}

// NaN is outside every range.
inline void check(const char* array, double value, double least, double most) {
  if (!(value >= least && value <= most)) reject_value(array);
}

void check_each(const char* array, const Numbers& values, double least, double most) {
  for (const double value : values) check(array, value, least, most);
}

// An additive term, or an imported tree, may have leaves without rows.
void check_tree(const FlatTree& tree) {
  check_each("splits.gain", tree.gains, 0, kLargestLoss);
  check_each("splits.value", tree.split_values, -kLargestDouble, kLargestDouble);
  // Splits and leaves alternate at random, so this loop tests both without a branch.
  bool bad_threshold = false, bad_leaf = false;
  for (const FlatNode& node : tree.nodes) {
    bad_threshold |= !node.is_leaf() && std::isnan(node.value);
    bad_leaf |= node.is_leaf() && !std::isfinite(node.value);
  }
  if (bad_threshold) reject_value("splits.threshold");
  if (bad_leaf) reject_value("leaves.value");
  for (size_t leaf = 0; leaf < tree.leaf_count(); ++leaf) {
    check("leaves.rows", tree.leaf_rows[leaf], 0, kMaxRows);
    check("leaves.weight", tree.leaf_weights[leaf], std::numeric_limits<double>::denorm_min(),
          kLargestWeight);
    check("leaves.loss", tree.leaf_losses[leaf], 0, kLargestLoss);
  }
}

}  // namespace

void check_values(const Ensemble& ensemble) {
  const auto check_with_votes = [&](const FlatTree& tree) {
    check_tree(tree);
    // The predictions of a tree of classes are its votes, as shares of their leaves' weights.
    if (ensemble.trees_have_classes()) check_each("votes.weight", tree.predictions, 0, 1 + 2e-6);
    const Outcome& outcome = ensemble.outcome;
    const bool has_shares = outcome.is_survival() || outcome.has_several_classifications();
    check_each("votes.weight", tree.predictions, has_shares ? 0 : -kLargestDouble,
               has_shares ? 1 + 2e-6 : kLargestDouble);
    // Event times count from 1, so the time code 0 would be an event at no time.
    for (const LeafEntry& entry : tree.entries) {
      if (outcome.is_survival() && entry.output == 0) reject_value("votes.class");
    }
  };
  for (const FlatTree& tree : ensemble.trees) check_with_votes(tree);
  if (ensemble.unpruned) check_with_votes(*ensemble.unpruned);
  check_each("survival.hazard", ensemble.outcome.baseline_hazard, 0, kLargestDouble);
  check_each("targets.value", ensemble.targets.values, -kLargestDouble, kLargestDouble);
  check_each("targets.weight", ensemble.targets.weights, 0, kLargestWeight);
  for (const Fallback& fallback : ensemble.fallbacks) check_values(*fallback.ensemble);
  const auto check_intervals = [](const IntervalModel& intervals) {
    check_values(*intervals.spread);
    check_each("intervals.value", intervals.errors.values, -kLargestDouble, kLargestDouble);
  };
  if (ensemble.intervals) check_intervals(*ensemble.intervals);
  if (ensemble.later) check_intervals(ensemble.later->intervals);
}

}  // namespace vectorforge
