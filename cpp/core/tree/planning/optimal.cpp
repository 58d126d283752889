// The search is a branch and bound over regions of splits, as in ConTree (Brita, van der Linden and
// Demirovic 2025). It halves the regions with the lowest bounds, eight at a time, until none can
// beat the best split. The losses of the sixteen subsets that this takes come from the same search
// one level down, and at the last level from one pass of a vector kernel.
//
// Only a node's own split is kept. The builder then asks for those of its children, which are far
// smaller searches. A batch does not depend on the threads, so neither does the winner of a tie.
#include "optimal.hpp"

#include "regions.hpp"

#include <queue>

namespace vectorforge {

namespace {

// Below this many values, a pass of the kernel is over before a second thread could join in.
constexpr size_t kValuesWorthSharing = 32768;

// What is already known of a subset's least loss, and what it must be below to matter.
struct Range {
  double floor, ceiling;
};

class OptimalSearch {
 public:
  OptimalSearch(const Kernels& kernels, double split_cost) : kernels_(kernels), cost_(split_cost) {}

  double leaf_loss(const SortedRows& rows, Worker& worker) const {
    const Range any{0, kInfinity};
    double loss;
    solve_subsets(rows, std::vector<u32>(rows.size(), 1), {&any, 1}, {0, 1}, worker, &loss);
    return loss;
  }

  struct Limits {
    size_t depth, min_rows;
  };

  // The least loss of a tree that splits these rows, or the ceiling if that is no lower. If it is
  // lower, the tree's first split is written to `best_split`, where there is one.
  double solve(const SortedRows& rows, Limits limits, Range range, Worker& worker,
               std::optional<PlannedSplit>* best_split = nullptr) const;

 private:
  void fit_stumps(const SortedRows& rows, const StumpRows& input, bool splits, Worker& worker,
                  double* leaves, double* stumps) const;
  void solve_subsets(const SortedRows& rows, const std::vector<u32>& members,
                     Span<const Range> ranges, Limits limits, Worker& worker, double* losses) const;

  const Kernels& kernels_;
  const double cost_;
};

void OptimalSearch::fit_stumps(const SortedRows& rows, const StumpRows& input, bool splits,
                               Worker& worker, double* leaves, double* stumps) const {
  const std::vector<StumpColumn> columns =
      splits ? rows.kernel_columns() : std::vector<StumpColumn>{};
  const size_t values = rows.size() * columns.size();
  const size_t parts = std::min(
      std::max<size_t>(1, columns.size()),
      1 + (worker.pool.has_idle() && values >= kValuesWorthSharing ? worker.pool.size() - 1 : 0) +
          values / (256 * kValuesWorthSharing));
  Numbers results(2 * kSubsets * parts);
  worker.pool.for_each(worker, parts, [&](Worker& helper, size_t part) {
    const size_t first = columns.size() * part / parts, last = columns.size() * (part + 1) / parts;
    size_t categories = 0;
    for (size_t j = first; j < last; ++j) categories = std::max(categories, columns[j].categories);
    std::vector<StumpVector> scratch((input.sums + 1) * (2 + categories));
    double* own = &results[2 * kSubsets * part];
    kernels_.fit_stumps(input, {columns.data() + first, last - first}, scratch.data(), own,
                        own + kSubsets);
    helper.tick(rows.size() * (1 + last - first) + (size_t{1} << categories));
  });
  for (size_t k = 0; k < input.subsets; ++k) {
    leaves[k] = stumps[k] = results[k];
    for (size_t part = 0; part < parts; ++part)
      stumps[k] = std::min(stumps[k], results[(2 * part + 1) * kSubsets + k]);
  }
}

// Writes each subset's least loss, with or without a split, within its range.
void OptimalSearch::solve_subsets(const SortedRows& rows, const std::vector<u32>& members,
                                  Span<const Range> ranges, Limits limits, Worker& worker,
                                  double* losses) const {
  double leaves[kSubsets], stumps[kSubsets];
  fit_stumps(rows, rows.for_kernel(members.data(), ranges.size, limits.min_rows), limits.depth > 0,
             worker, leaves, stumps);
  for (size_t k = 0; k < ranges.size; ++k)
    losses[k] =
        std::max(ranges[k].floor, std::min({ranges[k].ceiling, leaves[k], stumps[k] + cost_}));
  if (limits.depth < 2) return;
  worker.pool.for_each(worker, ranges.size, [&](Worker& helper, size_t k) {
    if (losses[k] <= std::max(ranges[k].floor, cost_) + rows.tolerance()) return;
    losses[k] =
        solve(SortedRows(rows, members.data(), k), limits, {ranges[k].floor, losses[k]}, helper);
  });
}

double OptimalSearch::solve(const SortedRows& rows, Limits limits, Range range, Worker& worker,
                            std::optional<PlannedSplit>* best_split) const {
  const Regions regions(rows);
  double best = range.ceiling;
  const auto can_win = [&](double bound) {
    return std::max(bound + cost_, range.floor) < best - rows.tolerance();
  };
  const auto ranges_of = [&](const Region& region, Range* out) {
    out[0] = {region.left_loss, best - cost_ - region.right_loss};
    out[1] = {region.right_loss, best - cost_ - region.left_loss};
  };

  struct Waiting {
    Region region;
    size_t age;
    bool operator<(const Waiting& other) const {
      return std::pair(region.bound(), age) > std::pair(other.region.bound(), other.age);
    }
  };
  std::priority_queue<Waiting> waiting;
  std::vector<Region> open = regions.roots(), batch;
  std::vector<Regions::Whole> whole;
  std::vector<u32> members;
  Range ranges[kSubsets];
  double losses[kSubsets];
  for (size_t age = 0;; open.swap(batch), batch.clear()) {
    for (const Region& region : open) {
      if (can_win(region.bound())) waiting.push({region, age++});
    }
    open.clear(), whole.clear();
    for (; 2 * open.size() < kSubsets && !waiting.empty() && can_win(waiting.top().region.bound());
         waiting.pop()) {
      ranges_of(waiting.top().region, ranges + 2 * open.size());
      open.push_back(waiting.top().region);
    }
    if (open.empty()) return std::max(best, range.floor);

    // More rows can lower the least loss if leaves have a least size, so the bounds ignore that.
    regions.mark_halves({open.data(), open.size()}, members);
    solve_subsets(rows, members, {ranges, 2 * open.size()}, {limits.depth - 1, 1}, worker, losses);
    for (size_t k = 0; k < open.size(); ++k)
      regions.halve(open[k], losses[2 * k], losses[2 * k + 1], batch, whole);

    const auto is_out = [&](const Regions::Whole& split) {
      return split.smaller_side < limits.min_rows || !can_win(split.region.bound());
    };
    whole.erase(std::remove_if(whole.begin(), whole.end(), is_out), whole.end());
    for (size_t first = 0; first < whole.size(); first += kSubsets / 2) {
      const Span<const Regions::Whole> splits{&whole[first],
                                              std::min(kSubsets / 2, whole.size() - first)};
      for (size_t k = 0; k < splits.size; ++k) {
        ranges_of(splits[k].region, ranges + 2 * k);
        losses[2 * k] = splits[k].region.left_loss, losses[2 * k + 1] = splits[k].region.right_loss;
      }
      if (limits.min_rows > 1 && limits.depth > 1) {
        regions.mark_sides(splits, members);
        solve_subsets(rows, members, {ranges, 2 * splits.size}, {limits.depth - 1, limits.min_rows},
                      worker, losses);
      }
      for (size_t k = 0; k < splits.size; ++k) {
        if (!can_win(losses[2 * k] + losses[2 * k + 1])) continue;
        best = losses[2 * k] + losses[2 * k + 1] + cost_;
        if (best_split) *best_split = regions.planned(splits[k].region);
      }
    }
  }
}

class OptimalSplitter : public Splitter {
 public:
  bool best_split(const BuildContext& context, IndexView& view, Worker& worker, Arena& arena,
                  Split& split) override {
    const TreeOptions& options = context.options;
    const SortedRows rows(context, view.row_list(), worker);
    const double cost = options.split_cost > 0 ? options.split_cost * rows.loss_scale() : 0;
    const OptimalSearch search(context.kernels, cost);
    // A deeper tree must be strictly better, so of equal trees the shallowest wins.
    std::optional<PlannedSplit> best;
    double least = search.leaf_loss(rows, worker);
    const size_t deepest = std::min(options.max_depth - view.depth, rows.size() - 1);
    for (size_t depth = 1; depth <= deepest && least > cost + rows.tolerance(); ++depth)
      least = search.solve(rows, {depth, options.min_samples_leaf}, {0, least}, worker, &best);
    if (!best) return false;
    split = best->for_builder(arena);
    measure_split(context, view, *this, split);
    return true;
  }
};

}  // namespace

TreeBuilder::MakeSplitter optimal_splitters() {
  return [](size_t) { return std::make_unique<OptimalSplitter>(); };
}

}  // namespace vectorforge
