#include "cross_validation.hpp"

#include "../tree/traversal.hpp"

namespace vectorforge {

namespace {

constexpr size_t kFolds = 10;

// Sums over held-out rows, where w is a row's weight and e is its loss.
struct Errors {
  double sum = 0;      // of w e
  double squares = 0;  // of (w e)^2
  double cross = 0;    // of w^2 e

  void operator+=(const Errors& other) {
    sum += other.sum, squares += other.squares, cross += other.cross;
  }
};

// Losses are divided by 2 to this power, so that their squares neither overflow nor vanish.
int error_exponent(const Labels& labels, const Criterion& criterion) {
  if (labels.target().is_classification()) return 0;
  double largest = 0;
  for (const Target& y : labels.targets) {
    largest = std::max(
        {largest, criterion.loss(y.lowest, y.highest), criterion.loss(y.highest, y.lowest)});
  }
  return exponent_above(largest);
}

// The subtrees that some alpha selects.
std::vector<PruningStep> distinct_steps(const Pruner& pruner) {
  std::vector<PruningStep> steps;
  for (PruningStep step : pruner.path()) {
    // An alpha of 0 prunes nothing, so splits with zero gain are pruned at the least positive
    // alpha.
    if (!steps.empty()) step.alpha = std::max(step.alpha, std::numeric_limits<double>::min());
    if (!steps.empty() && steps.back().alpha == step.alpha) steps.pop_back();
    steps.push_back(step);
  }
  return steps;
}

// The errors that each node would make as a leaf, given its prediction of each target.
std::vector<Errors> node_errors(const FlatTree& tree, const Numbers& values,
                                const TrainingSet& data, const Sample& sample,
                                const Criterion& criterion, Span<const u32> rows) {
  const PowerOfTwo scaled(-error_exponent(data.labels, criterion));
  std::vector<Errors> errors(tree.nodes.size());
  for (const u32 row : rows) {
    const double weight = sample.weights[row];
    for (size_t i = 0;;) {
      const double error = weight * scaled(joint_loss(criterion, data.labels, row,
                                                      &values[i * data.labels.targets.size()]));
      errors[i] += {error, error * error, weight * error};
      const FlatNode& node = tree.nodes[i];
      if (node.is_leaf()) break;
      i += tree.goes_right(node, data.table.columns[node.feature()].at(row)) ? node.link : 1;
    }
  }
  return errors;
}

// Adds one fold's errors at each alpha in `probes`. A node is a leaf for a range of those alphas.
// Ranges are added to a segment tree, because a running sum of differences would let one huge error
// swamp the ranges after it.
void add_fold(const FlatTree& tree, const Pruner& pruner, const std::vector<Errors>& errors,
              const Numbers& probes, std::vector<Errors>& segments) {
  const size_t count = probes.size();
  std::vector<size_t> ends(tree.nodes.size(), count);
  for (size_t i = 0; i < tree.nodes.size(); ++i) {
    size_t begin = 0;
    if (!tree.nodes[i].is_leaf()) {
      const auto first = std::lower_bound(probes.begin() + 1, probes.end(), pruner.alpha_of(i));
      begin = std::min(ends[i], static_cast<size_t>(first - probes.begin()));
      ends[i + 1] = ends[i + tree.nodes[i].link] = begin;
    }
    for (size_t low = begin + count, high = ends[i] + count; low < high; low /= 2, high /= 2) {
      if (low & 1) segments[low++] += errors[i];
      if (high & 1) segments[--high] += errors[i];
    }
  }
}

}  // namespace

CrossValidation cross_validate(const Pruner& pruner, const TrainingSet& data, const Sample& sample,
                               const Ensemble& ensemble, TreeBuilder& builder, Random random) {
  const Criterion& criterion = *ensemble.criterion;
  CrossValidation result;
  result.steps = distinct_steps(pruner);
  const size_t count = result.steps.size();
  // Each subtree is evaluated at the geometric mean of the two ends of its range of alphas.
  Numbers probes(count, kInfinity);
  for (size_t k = 0; k + 1 < count; ++k) {
    probes[k] = std::sqrt(result.steps[k].alpha) * std::sqrt(result.steps[k + 1].alpha);
  }

  std::vector<u32> rows = weighted_rows(sample.weights, data.table.rows);
  random.derive(Purpose::folds).shuffle(Span<u32>{rows.data(), rows.size()});
  const size_t folds = std::min(kFolds, rows.size());
  std::vector<Errors> segments(2 * count);
  Sample training = sample;
  for (size_t fold = 0; folds > 1 && fold < folds; ++fold) {
    const size_t begin = rows.size() * fold / folds, end = rows.size() * (fold + 1) / folds;
    training.rows.assign(rows.data(), rows.data() + begin);
    training.rows.insert(training.rows.end(), rows.data() + end, rows.data() + rows.size());
    std::sort(training.rows.begin(), training.rows.end());
    const FlatTree tree = builder.grow(training, random.derive(Purpose::folds, fold + 1));
    const Pruner fold_pruner(tree, ensemble.trees_have_classes());
    const Numbers values = ensemble.has_joint_trees() ? joint_predictions(tree, ensemble.outcome)
                                                      : fold_pruner.statistics.value;
    add_fold(tree, fold_pruner,
             node_errors(tree, values, data, sample, criterion, {rows.data() + begin, end - begin}),
             probes, segments);
  }

  const double weight = pruner.statistics.weight[0];
  double squared_weights = 0;
  for (const u32 row : rows) squared_weights += sample.weights[row] * sample.weights[row];
  const PowerOfTwo unscaled(error_exponent(data.labels, criterion));
  size_t best = 0;
  for (size_t k = 0; k < count; ++k) {
    Errors total;
    for (size_t at = k + count; at > 0; at /= 2) total += segments[at];
    // The variance of a weighted mean is the sum of (w (e - mean))^2 over the squared total weight.
    const double mean = total.sum / weight;
    const double spread = total.squares / weight -
                          mean * (2 * total.cross / weight - mean * (squared_weights / weight));
    result.error.push_back(unscaled(mean));
    result.standard_error.push_back(unscaled(std::sqrt(std::max(0.0, spread) / weight)));
    if (result.error[k] <= result.error[best]) best = k;
  }
  for (size_t k = best; k < count; ++k) {
    if (result.error[k] <= result.error[best] + result.standard_error[best]) result.chosen = k;
  }
  return result;
}

}  // namespace vectorforge
