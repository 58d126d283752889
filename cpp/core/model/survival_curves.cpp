#include "survival_curves.hpp"

#include "../data/survival.hpp"
#include "../tree/statistics.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// How many event times are at or before each of `times`.
std::vector<size_t> events_by(const Outcome& outcome, const Numbers& times) {
  const Numbers& known = outcome.event_times;
  std::vector<size_t> counts;
  for (const double time : times)
    counts.push_back(
        static_cast<size_t>(std::upper_bound(known.begin(), known.end(), time) - known.begin()));
  return counts;
}

// Replaces the weight of each time code, in ascending order, with the survival just after it.
void kaplan_meier(std::vector<LeafEntry>& curve) {
  double later = 0;
  for (size_t k = curve.size(); k-- > 0;) {
    const double at_risk = later + curve[k].value;
    curve[k].value = curve[k].output % 2 == 0 && at_risk > 0 ? later / at_risk : 1;
    later = at_risk;
  }
  for (size_t k = 1; k < curve.size(); ++k) curve[k].value *= curve[k - 1].value;
}

// One worker's memory for the curve of some leaves' rows.
class PooledCurve {
 public:
  explicit PooledCurve(size_t codes) : weights_(codes), present_(divide_up(codes, 64)) {}

  // leaves[t * step] is the leaf in tree t.
  void pool(const std::vector<FlatTree>& trees, const u32* leaves, size_t step, Worker& worker) {
    for (size_t t = 0; t < trees.size(); ++t) {
      const Span<const LeafEntry> entries = trees[t].entries_of(trees[t].nodes[leaves[t * step]]);
      for (const auto& [code, share] : entries)
        weights_[code] += share, present_[code / 64] |= u64{1} << code % 64;
      worker.tick(entries.size);
    }
    curve_.clear();
    for_each_bit(present_.data(), present_.size(), [&](size_t code) {
      curve_.push_back({static_cast<u32>(code), weights_[code]});
      weights_[code] = 0;
    });
    std::fill(present_.begin(), present_.end(), 0);
    kaplan_meier(curve_);
  }

  double after(size_t events) const {
    const auto is_past = [&](const LeafEntry& entry) { return entry.output <= 2 * events; };
    const auto next = std::partition_point(curve_.begin(), curve_.end(), is_past);
    return next == curve_.begin() ? 1 : next[-1].value;
  }

 private:
  Numbers weights_;
  std::vector<u64> present_;
  std::vector<LeafEntry> curve_;
};

}  // namespace

void predict_pooled_curves(const Ensemble& ensemble, const GridReader& reader, size_t rows,
                           const Numbers& times, const Runtime& runtime, Matrix out) {
  const std::vector<FlatTree>& trees = ensemble.trees;
  const std::vector<size_t> counts = events_by(ensemble.outcome, times);
  const size_t codes = time_code_count(ensemble.outcome.event_times.size());
  // A single tree takes long blocks, in which many rows share each leaf's curve.
  const size_t step = reader.block_rows(trees.size() == 1 ? 65536 : 256);
  ThreadPool pool(runtime, rows * (16 * trees.size() + times.size()));
  std::vector<GridCopy> cells(pool.size());
  pool.for_each(pool.caller(), divide_up(rows, step), [&](Worker& worker, size_t block) {
    const size_t first = block * step, count = std::min(step, rows - first);
    const Grid grid = reader.read(first, count, cells[worker.index]);
    std::vector<u32> leaves(trees.size() * count), order(count);
    for (size_t t = 0; t < trees.size(); ++t)
      find_leaves(trees[t], grid, count, &leaves[t * count]);
    std::iota(order.begin(), order.end(), 0u);
    std::sort(order.begin(), order.end(), [&](u32 a, u32 b) { return leaves[a] < leaves[b]; });
    PooledCurve curve(codes);
    for (size_t i = 0; i < count; ++i) {
      const u32 row = order[i];
      if (i == 0 || trees.size() > 1 || leaves[row] != leaves[order[i - 1]])
        curve.pool(trees, &leaves[row], count, worker);
      for (size_t k = 0; k < times.size(); ++k) out(first + row, k) = curve.after(counts[k]);
      worker.tick(times.size());
    }
  });
}

void predict_cox_curves(const Outcome& outcome, const Numbers& risks, const Numbers& times,
                        Matrix out) {
  const std::vector<size_t> counts = events_by(outcome, times);
  const Kernels& kernels = choose_kernels();
  Numbers curve(times.size());
  for (size_t row = 0; row < risks.size(); ++row) {
    for (size_t k = 0; k < times.size(); ++k)
      curve[k] = counts[k] ? -outcome.baseline_hazard[counts[k] - 1] * risks[row] : 0;
    kernels.exponentiate({curve.data(), curve.size()});
    for (size_t k = 0; k < times.size(); ++k) out(row, k) = curve[k];
  }
}

Numbers median_times(const FlatTree& tree, const Outcome& outcome) {
  Numbers medians(tree.nodes.size(), kMissing);
  std::vector<LeafEntry> curve;
  for_each_mean_vector(tree, [&](size_t node, Span<const LeafEntry> entries) {
    curve.assign(entries.begin(), entries.end());
    kaplan_meier(curve);
    const auto is_half = [](const LeafEntry& entry) { return entry.value <= 0.5 + 1e-12; };
    const auto found = std::find_if(curve.begin(), curve.end(), is_half);
    if (found != curve.end()) medians[node] = outcome.event_times[found->output / 2 - 1];
  });
  return medians;
}

}  // namespace vectorforge
