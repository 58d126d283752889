#include "leaves.hpp"

#include "../support/kernels/vector.hpp"
#include "routing.hpp"

namespace vectorforge {

namespace {

// The sums over a node's rows, in fixed point.
struct Totals {
  i64 gradient, hessian, rows, weight;

  Totals operator+(const Totals& other) const {
    return {gradient + other.gradient, hessian + other.hessian, rows + other.rows,
            weight + other.weight};
  }
};

// A unit in which no value needs over 50 bits, nor any sum over 62.
double unit_for(double greatest, double total) {
  return std::ldexp(1, std::max({exponent_above(greatest) - 50, exponent_above(total) - 62, -900}));
}

class Leaves {
 public:
  Leaves(Node& root, BoostedTree& tree, const BinnedTable& bins, const BoostingSettings& settings,
         const BuildContext& context, Worker& worker)
      : nodes_(list_nodes(root)),
        tree_(tree),
        bins_(bins),
        settings_(settings),
        context_(context),
        worker_(worker),
        rows_(settings.rows.count) {}

  void refit() {
    const Magnitudes& sizes = tree_.gradients.magnitudes;
    unit_ = {unit_for(sizes.greatest.gradient, sizes.total.gradient),
             unit_for(sizes.greatest.hessian, sizes.total.hessian)};
    if (tree_.is_thinned)
      weights_ = NodeWeights(tree_.sample.weights, tree_.derivatives->drawn, *settings_.rows.shard);
    sum_leaves();
    if (tree_.is_thinned && correct_heavier_sides()) sum_leaves();
    set_values();
  }

  void add_to_scores() {
    Numbers values(nodes_[0].leaves);
    for (const ListedNode& listed : nodes_) {
      if (!listed.left)
        values[listed.first_leaf] = settings_.objective.from_model(listed.node->value);
    }
    std::optional<Router> router;
    if (!keeps_leaves_) router.emplace(nodes_, context_.data, bins_, context_.kernels);
    for_each_stretch([&](Worker& helper, RowRange range) {
      const auto add = [range, scores = tree_.scores + range.begin,
                        added = values.data()](const auto* leaves) {
#pragma GCC unroll 4
        for (size_t i = 0; i < range.end - range.begin; ++i) scores[i] += added[leaves[i]];
      };
      router ? add(find_leaves(*router, range, helper)) : add(tree_.leaves.data() + range.begin);
    });
  }

 private:
  template <class Body>
  void for_each_stretch(Body body) const {
    const size_t step = kChunkRows * tree_.derivatives->chunks_in_task(worker_);
    worker_.pool.for_each(worker_, divide_up(rows_, step), [&](Worker& helper, size_t k) {
      body(helper, RowRange{k * step, std::min(rows_, (k + 1) * step)});
      helper.tick(std::min(rows_, step));
    });
  }

  const u32* find_leaves(const Router& router, RowRange range, const Worker& worker) const {
    SumScratch& scratch = settings_.scratch[worker.index];
    router.find_leaves(range, scratch.leaves.reserve(range.end - range.begin), scratch);
    return scratch.leaves.data();
  }

  // `leaves` starts with that of the range's first row.
  template <bool kCounts>
  void add_chunk(RowRange range, const u32* leaves, Totals* totals) const {
    using Pair = Vector<double, 2>;
    using Whole = Vector<i64, 2>;
    GradientPair pairs[kChunkRows];
    const Span<const u32> rows = tree_.derivatives->write(range, pairs);
    // Adding this leaves the nearest integer in the low bits.
    const Pair shifter{0x1.8p52, 0x1.8p52}, scale{-1 / unit_.gradient, 1 / unit_.hessian};
    const NodeWeights weights = weights_;
    for (size_t i = 0; i < rows.size; ++i) {
      Totals* own = totals + leaves[rows[i] - range.begin];
      const Pair shifted = load<Pair>(pairs + i) * scale + shifter;
      if (kCounts) store(&own->rows, load<Whole>(&own->rows) + Whole{1, weights[rows[i]]});
      store(own, load<Whole>(own) +
                     (reinterpret_cast<Whole>(shifted) - reinterpret_cast<Whole>(shifter)));
    }
  }

  void sum_leaves() {
    const Router router(nodes_, context_.data, bins_, context_.kernels);
    const size_t count = nodes_[0].leaves;
    std::vector<std::vector<Totals>> parts(worker_.pool.size());
    keeps_leaves_ = count <= 256;
    u8* kept = tree_.leaves.reserve(rows_);
    for_each_stretch([&](Worker& helper, RowRange range) {
      const u32* leaves = find_leaves(router, range, helper);
      if (keeps_leaves_)
        std::transform(leaves, leaves + (range.end - range.begin), kept + range.begin,
                       [](u32 leaf) { return static_cast<u8>(leaf); });
      parts[helper.index].resize(count + 2);  // The spare ones keep two threads' sums apart.
      for (size_t first = range.begin; first < range.end; first += kChunkRows) {
        const RowRange chunk{first, std::min(range.end, first + kChunkRows)};
        Totals* own = parts[helper.index].data();
        const u32* found = leaves + (first - range.begin);
        tree_.is_thinned ? add_chunk<true>(chunk, found, own) : add_chunk<false>(chunk, found, own);
      }
    });
    std::vector<i64> words(4 * count);
    for (const std::vector<Totals>& part : parts) {
      for (size_t k = 0; k < count && !part.empty(); ++k)
        store(&words[4 * k], load<Totals>(&words[4 * k]) + part[k]);
    }
    words = settings_.rows.shard->all_sum(std::move(words));
    totals_.resize(nodes_.size());
    for (size_t i = nodes_.size(); i-- > 0;) {
      const size_t left = nodes_[i].left;
      totals_[i] =
          left ? totals_[left] + totals_[left + 1] : load<Totals>(&words[4 * nodes_[i].first_leaf]);
    }
  }

  // A value that a split has not seen goes to the heavier child, but rows that were drawn by their
  // gradients can mislead about which that is. Returns whether any row may now take another path.
  bool correct_heavier_sides() const {
    bool moves_rows = false;
    for (const ListedNode& listed : nodes_) {
      if (!listed.left) continue;
      Rule& rule = listed.node->rule;
      const bool is_left = totals_[listed.left].weight >= totals_[listed.left + 1].weight;
      if (rule.left_is_heavier == is_left) continue;
      rule.left_is_heavier = is_left;
      if (!rule.saw_missing) rule.missing_left = is_left;
      moves_rows |= rule.subset || (!rule.saw_missing && bins_.has_missing(rule.feature));
    }
    return !settings_.rows.shard->all(!moves_rows);
  }

  double gradient(size_t i) const {
    return static_cast<double>(totals_[i].gradient) * unit_.gradient;
  }
  double hessian(size_t i) const {
    return std::max(
        static_cast<double>(std::max<i64>(1, totals_[i].hessian)) * unit_.hessian + settings_.l2,
        settings_.min_hessian);
  }
  double step(size_t i) const { return gradient(i) / hessian(i); }

  // The gains and the bounds are those of newton_scorer.hpp.
  void set_values() const {
    std::vector<Bounds> bounds(nodes_.size());
    for (size_t i = 0; i < nodes_.size(); ++i) {
      Node& node = *nodes_[i].node;
      const size_t left = nodes_[i].left, right = left + 1;
      if (!left) {
        node.value = settings_.leaf_value(step(i), bounds[i]);
        if (!tree_.is_thinned) continue;
        node.rows = static_cast<u32>(totals_[i].rows),
        node.weight = static_cast<double>(totals_[i].weight) * weights_.unit();
        continue;
      }
      const double gap = step(left) - step(right), both = hessian(left) + hessian(right);
      node.loss = std::max(0.0, gap * hessian(left) * (gap * (hessian(right) / both)) -
                                    gradient(i) * step(i) * (settings_.l2 / both));
      bounds[left] = bounds[right] = bounds[i];
      meet_halfway(step(left), step(right), context_.options.monotonic_sign(node.rule.feature),
                   bounds[left], bounds[right]);
    }
  }

  const std::vector<ListedNode> nodes_;
  BoostedTree& tree_;
  const BinnedTable& bins_;
  const BoostingSettings& settings_;
  const BuildContext& context_;
  Worker& worker_;
  const size_t rows_;
  bool keeps_leaves_ = false;  // whether the tree has each row's leaf, so that none is found twice
  GradientPair unit_{};
  NodeWeights weights_;
  std::vector<Totals> totals_;  // by node
};

}  // namespace

void finish_leaves(Node& root, BoostedTree& tree, const BinnedTable& bins,
                   const BoostingSettings& settings, const BuildContext& context, Worker& worker) {
  Leaves leaves(root, tree, bins, settings, context, worker);
  if (tree.gradients.are_coarse() && !settings.objective.refits_leaves()) leaves.refit();
  leaves.add_to_scores();
}

}  // namespace vectorforge
