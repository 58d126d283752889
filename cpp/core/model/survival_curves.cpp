#include "survival_curves.hpp"

#include "../data/survival.hpp"
#include "../tree/statistics.hpp"

#include <numeric>
#include <unordered_map>
#include <utility>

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

// A span ends once this share of the weight that was at risk at its start has left. The cumulative
// hazard is then too low by under that share, and by about half of it times the share censored.
constexpr double kShareInSpan = 1.0 / 64;

// For each number of event times, whether a span ends with the censorings after that many. The
// rows of one tree stand for those of the forest.
std::vector<u8> span_ends(const FlatTree& tree, size_t event_times) {
  Numbers leaving(event_times + 1);
  double at_risk = 0;
  size_t leaves = 0;
  for (const FlatNode& node : tree.nodes) {
    if (!node.is_leaf()) continue;
    const double weight = tree.leaf_weights[leaves++];
    for (const auto& [code, share] : tree.entries_of(node)) leaving[code / 2] += share * weight;
    at_risk += weight;
  }
  std::vector<u8> ends(leaving.size(), true);
  at_risk -= leaving[0];
  double left = 0;
  for (size_t j = 1; j < event_times; ++j) {
    left += leaving[j];
    ends[j] = left >= kShareInSpan * at_risk;
    if (ends[j]) at_risk -= left, left = 0;
  }
  return ends;
}

// New time codes, for a forest's curve at some times. Their event times are the *stops*: the times
// asked for, and the ends of the spans before the last of those. Events move to the next stop,
// which changes nothing at a stop, and censorings move to the end of their span.
struct CoarseCodes {
  // `counts` has the number of event times by each time asked for. They become numbers of stops.
  CoarseCodes(const Ensemble& forest, std::vector<size_t>& counts) {
    const size_t times = forest.outcome.event_times.size();
    const std::vector<u8> ends = span_ends(forest.trees[0], times);
    const size_t last = counts.empty() ? 0 : *std::max_element(counts.begin(), counts.end());
    std::vector<u8> is_stop = ends;
    for (const size_t count : counts) is_stop[count] = true;
    const u32 stops = static_cast<u32>(std::count(&is_stop[0] + 1, &is_stop[0] + last + 1, true));
    size = time_code_count(stops);
    // All that comes after the last stop counts as censored there.
    of.assign(time_code_count(times), 2 * stops + 1);
    u32 stop = stops + 1, end = stops;
    for (size_t j = last + 1; j-- > 0;) {
      stop -= is_stop[j];
      if (ends[j]) end = stop;
      of[2 * j] = 2 * stop, of[2 * j + 1] = 2 * end + 1;
    }
    for (size_t& count : counts) count = of[2 * count] / 2;
  }

  std::vector<u32> of;  // for each of the model's codes
  size_t size;
};

// Sums of weights by time code.
class CodeWeights {
 public:
  explicit CodeWeights(size_t codes) : weights_(codes), present_(divide_up(codes, 64)) {}

  void add(u32 code, double weight) {
    weights_[code] += weight, present_[code / 64] |= u64{1} << code % 64;
  }

  // Moves the sums to `entries`, in order of code.
  void take(std::vector<LeafEntry>& entries) {
    entries.clear();
    for_each_bit(present_.data(), present_.size(), [&](size_t code) {
      entries.push_back({static_cast<u32>(code), std::exchange(weights_[code], 0)});
    });
    std::fill(present_.begin(), present_.end(), 0);
  }

 private:
  Numbers weights_;
  std::vector<u64> present_;
};

constexpr u32 kNoLeaf = ~u32{0};

// One worker's memory for the curve of some leaves' rows.
class PooledCurve {
 public:
  // Without `coarse`, the curve is in the model's own codes.
  PooledCurve(size_t codes, const CoarseCodes* coarse)
      : coarse_(coarse), pooled_(coarse ? coarse->size : codes), leaf_(coarse ? coarse->size : 0) {}

  // leaves[t * step] is the leaf in tree t, or kNoLeaf to leave that tree out.
  void pool(const std::vector<FlatTree>& trees, const u32* leaves, size_t step, Worker& worker) {
    for (size_t t = 0; t < trees.size(); ++t) {
      if (leaves[t * step] == kNoLeaf) continue;
      const Span<const LeafEntry> entries = trees[t].entries_of(trees[t].nodes[leaves[t * step]]);
      if (!coarse_) {
        for (const auto& [code, share] : entries) pooled_.add(code, share);
      } else if (entries.size < kEntriesWorthKeeping) {
        for (const auto& [code, share] : entries) pooled_.add(coarse_->of[code], share);
      } else {
        for (const auto& [code, share] : recoded(entries)) pooled_.add(code, share);
      }
      worker.tick(entries.size);
    }
    pooled_.take(curve_);
    kaplan_meier(curve_);
  }

  double after(size_t events) const {
    if (curve_.empty()) return kMissing;
    const auto is_past = [&](const LeafEntry& entry) { return entry.output <= 2 * events; };
    const auto next = std::partition_point(curve_.begin(), curve_.end(), is_past);
    return next == curve_.begin() ? 1 : next[-1].value;
  }

 private:
  static constexpr size_t kEntriesWorthKeeping = 64;

  // A large leaf's vector in the coarse codes, which is worked out once for all of its rows.
  const std::vector<LeafEntry>& recoded(Span<const LeafEntry> entries) {
    std::vector<LeafEntry>& kept = recoded_[entries.data];
    if (kept.empty()) {
      for (const auto& [code, share] : entries) leaf_.add(coarse_->of[code], share);
      leaf_.take(kept);
    }
    return kept;
  }

  const CoarseCodes* const coarse_;
  CodeWeights pooled_, leaf_;
  std::unordered_map<const LeafEntry*, std::vector<LeafEntry>> recoded_;
  std::vector<LeafEntry> curve_;
};

}  // namespace

void predict_pooled_curves(const Ensemble& ensemble, const GridReader& reader, size_t rows,
                           const Numbers& times, const Runtime& runtime, Matrix out,
                           const std::function<bool(size_t, size_t)>& uses) {
  const std::vector<FlatTree>& trees = ensemble.trees;
  std::vector<size_t> counts = events_by(ensemble.outcome, times);
  std::optional<CoarseCodes> coarse;
  if (trees.size() > 1 && has_log_risks(ensemble)) coarse.emplace(ensemble, counts);
  const size_t codes = time_code_count(ensemble.outcome.event_times.size());
  // A single tree takes long blocks, in which many rows share each leaf's curve.
  const size_t step = reader.block_rows(trees.size() == 1 ? 65536 : 256);
  ThreadPool pool(runtime, rows * (16 * trees.size() + times.size()));
  std::vector<GridCopy> cells(pool.size());
  std::vector<std::optional<PooledCurve>> curves(pool.size());
  pool.for_each(pool.caller(), divide_up(rows, step), [&](Worker& worker, size_t block) {
    const size_t first = block * step, count = std::min(step, rows - first);
    const Grid grid = reader.read(first, count, cells[worker.index]);
    std::vector<u32> leaves(trees.size() * count), order(count);
    for (size_t t = 0; t < trees.size(); ++t)
      find_leaves(trees[t], grid, count, &leaves[t * count]);
    for (size_t k = 0; uses && k < leaves.size(); ++k) {
      if (!uses(k / count, first + k % count)) leaves[k] = kNoLeaf;
    }
    std::iota(order.begin(), order.end(), 0u);
    std::sort(order.begin(), order.end(), [&](u32 a, u32 b) { return leaves[a] < leaves[b]; });
    if (!curves[worker.index]) curves[worker.index].emplace(codes, coarse ? &*coarse : nullptr);
    PooledCurve& curve = *curves[worker.index];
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
