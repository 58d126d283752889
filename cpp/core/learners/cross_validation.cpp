#include "cross_validation.hpp"

#include "../model/concordance.hpp"
#include "../resampling/folds.hpp"
#include "../tree/leaf_costs.hpp"
#include "../tree/traversal.hpp"

namespace vectorforge {

namespace {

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

// The Brier score of each node's class shares, halved so that two classes give (p - y)^2. Unlike
// the share misclassified, it rewards a split that changes risks without changing a class.
class BrierScores {
 public:
  explicit BrierScores(const FlatTree& tree)
      : shares_(tree.nodes.size()), squares_(tree.nodes.size()) {
    for_each_distribution(tree, [&](size_t node, Span<const LeafEntry> entries) {
      double total = 0;
      for (const LeafEntry& entry : entries) total += entry.value;
      for (const LeafEntry& entry : entries) {
        shares_[node].push_back({entry.output, entry.value / total});
        squares_[node] += entry.value / total * (entry.value / total);
      }
    });
  }

  double of(size_t node, u32 label) const {
    const std::vector<LeafEntry>& shares = shares_[node];
    const auto found = std::partition_point(
        shares.begin(), shares.end(), [&](const LeafEntry& entry) { return entry.output < label; });
    return (1 + squares_[node]) / 2 -
           (found != shares.end() && found->output == label ? found->value : 0);
  }

 private:
  std::vector<std::vector<LeafEntry>> shares_;
  Numbers squares_;
};

// The node that a row of the table goes to from a split.
u32 child_of(const FlatTree& tree, u32 split, const Table& table, u32 row) {
  const FlatNode& node = tree.nodes[split];
  const auto cell = [&](u32 feature) { return table.columns[feature].at(row); };
  return split + (tree.row_goes_right(node, cell) ? node.link : 1);
}

// The errors that each node would make as a leaf, given loss_at(node, row).
template <class Loss>
std::vector<Errors> node_errors(const FlatTree& tree, const TrainingSet& data, const Sample& sample,
                                Span<const u32> rows, Loss loss_at) {
  std::vector<Errors> errors(tree.nodes.size());
  for (const u32 row : rows) {
    const double weight = sample.weights[row];
    for (u32 i = 0;; i = child_of(tree, i, data.table, row)) {
      const double error = weight * loss_at(i, row);
      errors[i] += {error, error * error, weight * error};
      if (tree.nodes[i].is_leaf()) break;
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

// Each subtree is evaluated at the geometric mean of the two ends of its range of alphas.
Numbers probe_alphas(const std::vector<PruningStep>& steps) {
  Numbers probes(steps.size(), kInfinity);
  for (size_t k = 0; k + 1 < steps.size(); ++k)
    probes[k] = std::sqrt(steps[k].alpha) * std::sqrt(steps[k + 1].alpha);
  return probes;
}

// Calls visit(tree, held-out rows) for each fold.
using VisitFold = std::function<void(const FlatTree&, Span<const u32>)>;
using ForEachFold = std::function<void(const VisitFold&)>;

// Scores each subtree by the mean of its held-out rows' losses.
void score_losses(const TrainingSet& data, const Sample& sample, const Ensemble& ensemble,
                  double weight, double squared_weights, const ForEachFold& for_each_fold,
                  CrossValidation& result) {
  const Criterion& criterion = *ensemble.criterion;
  const Numbers probes = probe_alphas(result.steps);
  const size_t count = probes.size();
  std::vector<Errors> segments(2 * count);
  const PowerOfTwo scaled(-error_exponent(data.labels, criterion));
  for_each_fold([&](const FlatTree& tree, Span<const u32> held_out) {
    const ClassCosts& costs = data.labels.costs;
    const Pruner pruner = make_pruner(tree, ensemble, costs);
    NodeStatistics statistics = pruner.statistics;
    apply_costs(tree, costs, ensemble.classes, statistics);
    const Numbers values =
        ensemble.has_joint_trees() ? joint_predictions(tree, ensemble.outcome) : statistics.value;
    std::optional<BrierScores> brier;
    if (ensemble.trees_have_classes() && !costs.is_given()) brier.emplace(tree);
    const auto loss_at = [&](size_t node, u32 row) {
      if (costs.is_given()) return costs(sample.class_of[row], static_cast<size_t>(values[node]));
      if (brier) return brier->of(node, sample.class_of[row]);
      return scaled(
          joint_loss(criterion, data.labels, row, &values[node * data.labels.targets.size()]));
    };
    add_fold(tree, pruner, node_errors(tree, data, sample, held_out, loss_at), probes, segments);
  });

  const PowerOfTwo unscaled(error_exponent(data.labels, criterion));
  for (size_t k = 0; k < count; ++k) {
    Errors total;
    for (size_t at = k + count; at > 0; at /= 2) total += segments[at];
    // The variance of a weighted mean is the sum of (w (e - mean))^2 over the squared total weight.
    const double mean = total.sum / weight;
    const double spread = total.squares / weight -
                          mean * (2 * total.cross / weight - mean * (squared_weights / weight));
    result.error.push_back(unscaled(mean));
    result.standard_error.push_back(unscaled(std::sqrt(std::max(0.0, spread) / weight)));
  }
}

// Scores survival subtrees by the mean over the folds of 1 less the concordance. That is not a sum
// over nodes, so each subtree costs a pass, and only sizes at least a tenth apart are kept.
void score_concordance(const TrainingSet& data, const Sample& sample,
                       const ForEachFold& for_each_fold, CrossValidation& result) {
  const Numbers all_probes = probe_alphas(result.steps);
  std::vector<PruningStep> steps;
  Numbers probes;
  for (size_t k = 0; k < result.steps.size(); ++k) {
    if (k > 0 && 11 * result.steps[k].leaves > 10 * steps.back().leaves) continue;
    steps.push_back(result.steps[k]), probes.push_back(all_probes[k]);
  }
  result.steps = std::move(steps);

  std::vector<Numbers> errors(probes.size());
  for_each_fold([&](const FlatTree& tree, Span<const u32> held_out) {
    const Pruner pruner(tree, false);
    const SurvivalRows survival(data.labels, sample.weights, held_out);
    // From the smallest subtree to the largest, each row only moves further down.
    std::vector<u32> ends(held_out.size);
    Numbers risks(held_out.size);
    for (size_t k = probes.size(); k-- > 0;) {
      for (size_t r = 0; r < held_out.size; ++r) {
        u32& i = ends[r];
        while (!tree.nodes[i].is_leaf() && (k == 0 || pruner.alpha_of(i) > probes[k]))
          i = child_of(tree, i, data.table, held_out[r]);
        risks[r] = pruner.statistics.value[i];
      }
      const double error = 1 - survival.concordance(risks);
      if (!std::isnan(error)) errors[k].push_back(error);
    }
  });
  for (const Numbers& folds : errors) {
    const double count = static_cast<double>(folds.size());
    double mean = folds.empty() ? 0.5 : 0, squares = 0;
    for (const double error : folds) mean += error / count;
    for (const double error : folds) squares += (error - mean) * (error - mean);
    result.error.push_back(mean);
    result.standard_error.push_back(count > 1 ? std::sqrt(squares / (count * (count - 1))) : 0);
  }
}

}  // namespace

Pruner make_pruner(const FlatTree& tree, const Ensemble& ensemble, const ClassCosts& costs) {
  return {tree, ensemble.trees_have_classes(),
          costs.is_given() ? node_costs(tree, costs, ensemble.classes) : Numbers{}};
}

CrossValidation cross_validate(const Pruner& pruner, const TrainingSet& data, const Sample& sample,
                               const Ensemble& ensemble, TreeBuilder& builder, size_t fold_count,
                               Random random, Worker& worker) {
  const Folds folds(data.labels, sample.weights, fold_count, fold_count, Dealing::random, random,
                    worker);
  const auto for_each_fold = [&](const VisitFold& visit) {
    Sample training = sample;
    for (size_t k = 0; k < folds.size(); ++k) {
      Fold fold = folds[k];
      training.rows = std::move(fold.training);
      visit(builder.grow(training, random.derive(Purpose::folds, k + 1)),
            {fold.held_out.data(), fold.held_out.size()});
    }
  };

  CrossValidation result;
  result.steps = distinct_steps(pruner);
  if (ensemble.leaves_have_curves()) {
    score_concordance(data, sample, for_each_fold, result);
  } else {
    // Folds that go forward in time never hold out the earliest rows.
    const bool holds_all_out = data.labels.times.empty();
    std::vector<u32> scored =
        holds_all_out ? weighted_rows(sample.weights, data.table.rows) : std::vector<u32>{};
    for (size_t k = 0; !holds_all_out && k < folds.size(); ++k) {
      const Fold fold = folds[k];
      scored.insert(scored.end(), fold.held_out.begin(), fold.held_out.end());
    }
    double weight = 0, squared_weights = 0;
    for (const u32 row : scored)
      weight += sample.weights[row], squared_weights += sample.weights[row] * sample.weights[row];
    score_losses(data, sample, ensemble, holds_all_out ? pruner.statistics.weight[0] : weight,
                 squared_weights, for_each_fold, result);
  }
  const Numbers& error = result.error;
  for (size_t k = 0; k < error.size(); ++k) {
    if (error[k] <= error[result.least]) result.least = k;
  }
  for (size_t k = result.least; k < error.size(); ++k) {
    if (error[k] <= error[result.least] + result.standard_error[result.least]) result.chosen = k;
  }
  return result;
}

}  // namespace vectorforge
