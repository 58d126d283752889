// A node tries a few splits of each promising column, grows the greedy subtree under each, and then
// tries the neighbours of the best ones. The greedy split is always among them, and only a better
// one replaces it, so the tree's training loss is never above the greedy tree's.
#include "lookahead.hpp"

#include "candidates.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// Nodes below this depth are split greedily, so a deep tree costs a bounded number of greedy fits.
constexpr size_t kPlannedLevels = 6;
// The columns are those with the best greedy splits, and share the first round's trials.
constexpr size_t kMostColumns = 32, kFirstTrials = 96, kMostTrialsOfColumn = 11;
// In each later round, this many of the best columns try the neighbours of their best split.
constexpr size_t kRounds = 5, kRefinedColumns = 3;
// A search of one sparse column costs a pass over the node's rows, however few cells it has.
constexpr size_t kMostSparseColumns = 256;

// The best of many trials also fits noise. These allow for that, in multiples of a row's mean loss:
// for each category that a subtree places, and for leaving the greedy split at all.
constexpr double kCategoryPenalty = 2, kLeastImprovement = 15;

using Outlook = TreeBuilder::Outlook;
constexpr Outlook kRuledOut{kInfinity, 0, 0};

// The loss that a subtree on so many rows is expected to have on new ones.
double expected_loss(const Outlook& outlook, size_t rows, double penalty = 0) {
  penalty += kCategoryPenalty * static_cast<double>(outlook.categories);
  return outlook.loss * (1 + penalty / static_cast<double>(rows));
}

// Of two equal losses, the smaller tree wins.
bool is_better(const Outlook& a, const Outlook& b, size_t rows, double penalty = 0) {
  const double ours = expected_loss(a, rows, penalty), theirs = expected_loss(b, rows);
  return ours < theirs * (1 - 1e-12) || (ours <= theirs && a.leaves < b.leaves);
}

// What the workers' splitters share: the builder of the greedy subtrees.
struct Trials {
  Trials(const TrainingSet& data, const TreeOptions& planned, ThreadPool& pool)
      : options(planned), builder(data, options, pool), features(data.features()) {
    options.surrogates = 0;
    std::iota(features.begin(), features.end(), 0u);
    if (!data.sparse || features.size() <= kMostSparseColumns) return;
    const auto cells = [&](u32 j) { return data.sparse->by_column[j].indices.size; };
    std::stable_sort(features.begin(), features.end(),
                     [&](u32 a, u32 b) { return cells(a) > cells(b); });
    features.resize(kMostSparseColumns);
  }

  TreeOptions options;
  TreeBuilder builder;
  std::vector<u32> features;
};

class LookaheadSplitter : public Splitter {
 public:
  explicit LookaheadSplitter(std::shared_ptr<Trials> trials)
      : trials_(std::move(trials)), greedy_(trials_->options.criterion->make_splitter()) {}

  bool best_split(const BuildContext& context, IndexView& view, Worker& worker, Arena& arena,
                  Split& split) override {
    greedy_->leaf_scratch.worker = &worker;
    if (!greedy_->best_split(context, view, worker, arena, split)) return false;
    // The last split is best chosen greedily, unless the greedy search minimises another loss.
    const bool is_proxy = context.options.criterion->plain_loss() == PlainLoss::misclassification;
    const bool plans =
        view.depth < kPlannedLevels && (is_proxy || view.depth + 1 < context.options.max_depth);
    const std::optional<PlannedSplit> better =
        plans ? plan(context, view, worker, split) : std::nullopt;
    if (better) split = better->for_builder(arena);
    if (better || is_proxy) measure_split(context, view, *this, split);
    return true;
  }

  // The builder of the subtrees reads the table's own ranks.
  bool allows_renumbering() const override { return false; }

 private:
  struct Column {
    Candidates candidates;
    size_t best = 0;
    Outlook outlook = kRuledOut;
  };
  struct Trial {
    size_t column, candidate;
  };

  // The greedy split's column comes first.
  std::vector<Column> choose_columns(const BuildContext& context, IndexView& view, Worker& worker,
                                     const Split& greedy) {
    Arena arena;
    std::vector<Split> splits{greedy};
    BuildContext narrowed = context;
    for (const u32 feature : trials_->features) {
      narrowed.only_feature = feature;
      if (Split split; feature != greedy.rule.feature &&
                       greedy_->best_split(narrowed, view, worker, arena, split))
        splits.push_back(split);
    }
    std::stable_sort(splits.begin() + 1, splits.end(),
                     [](const Split& a, const Split& b) { return a.gain > b.gain; });
    splits.resize(std::min(splits.size(), kMostColumns));
    std::vector<Column> columns;
    for (const Split& split : splits) {
      columns.push_back({Candidates(context, view.row_list(), split)});
      worker.tick(4 * view.rows.size);
    }
    return columns;
  }

  // A split is ruled out if it leaves too little weight on a side.
  Outlook outlook_of(const BuildContext& context, IndexView view, const PlannedSplit& planned,
                     Worker& worker) const {
    Arena arena;
    Split split = planned.for_builder(arena);
    if (context.min_leaf_weight > 0) {
      const std::unique_ptr<Splitter> fitter = context.options.criterion->make_splitter();
      fitter->leaf_scratch.worker = &worker;
      if (measure_split(context, view, *fitter, split) < context.min_leaf_weight) return kRuledOut;
    }
    std::vector<u32> rows(view.rows.begin(), view.rows.end());
    view.rows = {rows.data(), rows.size()};
    return trials_->builder.try_split(worker, context.sample, view, split);
  }

  // Gives each column its best candidate so far. None may have a higher loss than `greedy`.
  void run(const BuildContext& context, const IndexView& view, const std::vector<Trial>& trials,
           const Outlook& greedy, Worker& worker, std::vector<Column>& columns) const {
    std::vector<Outlook> outlooks(trials.size());
    worker.pool.for_each(worker, trials.size(), [&](Worker& helper, size_t k) {
      const auto [column, candidate] = trials[k];
      outlooks[k] = outlook_of(context, view, columns[column].candidates[candidate], helper);
    });
    for (size_t k = 0; k < trials.size(); ++k) {
      Column& column = columns[trials[k].column];
      if (outlooks[k].loss <= greedy.loss && is_better(outlooks[k], column.outlook, view.rows.size))
        column.outlook = outlooks[k], column.best = trials[k].candidate;
    }
  }

  // Nothing if the greedy split is to stay.
  std::optional<PlannedSplit> plan(const BuildContext& context, IndexView& view, Worker& worker,
                                   const Split& split) {
    const size_t rows = view.rows.size;
    std::vector<Column> columns = choose_columns(context, view, worker, split);
    const Outlook greedy = outlook_of(context, view, columns[0].candidates[0], worker);
    std::vector<Trial> trials;
    const size_t each = std::min(kFirstTrials / columns.size() - 1, kMostTrialsOfColumn);
    for (size_t j = 0; j < columns.size(); ++j) {
      for (const size_t candidate : columns[j].candidates.spread(each))
        trials.push_back({j, candidate});
    }
    std::vector<size_t> order(columns.size());
    std::iota(order.begin(), order.end(), size_t{0});
    for (size_t round = 0;; ++round) {
      run(context, view, trials, greedy, worker, columns);
      std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
        const Outlook &first = columns[a].outlook, &second = columns[b].outlook;
        return std::pair(expected_loss(first, rows), first.leaves) <
               std::pair(expected_loss(second, rows), second.leaves);
      });
      if (round == kRounds) break;
      trials.clear();
      for (const size_t j : Span<size_t>{order.data(), std::min(order.size(), kRefinedColumns)}) {
        for (const size_t candidate : columns[j].candidates.near(columns[j].best, round))
          trials.push_back({j, candidate});
      }
    }
    const Column& best = columns[order[0]];
    if (best.outlook.loss == kInfinity || !is_better(best.outlook, greedy, rows, kLeastImprovement))
      return std::nullopt;
    return best.candidates[best.best];
  }

  const std::shared_ptr<Trials> trials_;
  const std::unique_ptr<Splitter> greedy_;
};

}  // namespace

TreeBuilder::MakeSplitter lookahead_splitters(const TrainingSet& data, const TreeOptions& options,
                                              ThreadPool& pool) {
  return [trials = std::make_shared<Trials>(data, options, pool)](size_t) {
    return std::make_unique<LookaheadSplitter>(trials);
  };
}

}  // namespace vectorforge
