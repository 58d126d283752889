#include "shard_splitter.hpp"

#include "../histogram/bin_search.hpp"
#include "../histogram/routing.hpp"
#include "../support/text.hpp"

#include <unordered_map>

namespace vectorforge {

namespace {

// A sum of squares travels in three words of this many bits, which leaves room for the carries.
constexpr int kLimbBits = 43;

// Every node that is searched has a histogram of the whole table's rows, so all shards find the
// same split. A shard sums its own rows of the smaller child. Those sums wait until some search
// needs them, and all that are waiting then travel in one message.
class ShardSplitter : public BinnedSplitter {
 public:
  using BinnedSplitter::BinnedSplitter;

  size_t nodes_at_once(const TrainingSet& data) const override {
    return nodes_in_message(histogram_bytes(data.schema));
  }

  bool best_split(const BuildContext& context, IndexView& view, Worker& worker, Arena& arena,
                  Split& split) override {
    if (view.depth == 0) start_root(context, view, worker);
    if (!is_pure_.count(histogram_of(view))) exchange();
    const BinnedScorer scorer{make_scorer(view, total_of(view)), bins_, histogram_of(view), nullptr,
                              settings_.cuts};
    if (is_pure_.at(histogram_of(view)) ||
        !search(scorer, search_bins, context, view, worker, arena, split))
      return false;

    split.rule.saw_missing = rows_at(context, view, split.rule.feature, 0) > 0;
    split.rule.missing_left = split.cut.missing_left;
    return true;
  }

  // This shard's rows say nothing about the others', so best_split and finish_tree do this instead.
  void complete_rule(const BuildContext&, const IndexView&, Cut, const Partition&,
                     Rule&) const override {}

  void after_partition(const BuildContext& context, const IndexView& parent, const Split& split,
                       IndexView& left, IndexView& right, Worker& worker) override {
    left.count = rows_on_left(context, parent, split), right.count = parent.count - left.count;
    GradientSplitter::after_partition(context, parent, split, left, right, worker);
    IndexView& smaller = left.size() <= right.size() ? left : right;
    IndexView& larger = &smaller == &left ? right : left;
    if (!context.options.may_split(larger.size(), larger.depth))
      return release(histogram_of(parent));
    is_pure_.erase(histogram_of(larger) = histogram_of(parent));
    sum_own_rows(context, smaller, worker);
    waiting_.push_back(
        {histogram_of(smaller), histogram_of(larger), is_impure(smaller), is_impure(larger)});
  }

  void fit_leaf(const BuildContext& context, const IndexView& view, Arena& arena,
                Node& leaf) override {
    if (histogram_of(view) && !is_pure_.count(histogram_of(view))) exchange();
    if (histogram_of(view)) release(histogram_of(view));
    if (view.depth == 0 && !histogram_of(view)) sum_root(view);
    GradientSplitter::fit_leaf(context, view, arena, leaf);
    leaf_rows_[&leaf] = view.row_list();
  }

  // The search sums hessians, so the leaves' weights and each split's heavier side are found here.
  void finish_tree(const BuildContext& context, Node& root, Worker& worker) override {
    std::vector<WeighedNode> nodes = gather_rows(root);
    const Weights& weights = tree_.sample.weights;
    if (!weights.whole) find_heaviest(nodes);
    const auto scale_of = [&](const WeighedNode& node) {
      return NodeWeights(weights, node.count, node.heaviest);
    };
    // Each node has two total weights: those of its children, or for a leaf its own and 0.
    std::vector<i64> totals;
    for (const WeighedNode& node : nodes) {
      const auto total = [&](const WeighedNode& part) {
        return weights.values.empty() ? static_cast<i64>(part.count)
                                      : scale_of(node).total(part.rows);
      };
      totals.push_back(total(node.left ? nodes[node.left] : node));
      totals.push_back(node.left ? total(nodes[node.left + 1]) : 0);
    }
    if (!weights.values.empty()) totals = shard().all_sum(std::move(totals));
    for (size_t i = 0; i < nodes.size(); ++i) {
      Node& node = *nodes[i].node;
      if (node.left) {
        node.rule.left_is_heavier = totals[2 * i] >= totals[2 * i + 1];
        if (!node.rule.saw_missing) node.rule.missing_left = node.rule.left_is_heavier;
      } else {
        node.weight = static_cast<double>(totals[2 * i]) * scale_of(nodes[i]).unit();
      }
    }
    BinnedSplitter::finish_tree(context, root, worker);
  }

 private:
  // A node whose histogram has only this shard's rows, until the next exchange. Its larger sibling
  // still holds the parent's histogram, from which the exchange subtracts this node's.
  struct Waiting {
    Histogram *own, *sibling;
    bool is_impure, sibling_is_impure;  // in this shard's rows
  };

  struct WeighedNode : ListedNode {
    Span<const u32> rows{};  // on this shard
    size_t count = 0;        // of its rows on all shards
    double heaviest = 0;
  };

  const Shard& shard() const { return *settings_.rows.shard; }

  void sum_root(const IndexView& root) const {
    Words words(GradientSum::kWords);
    tree_.gradients.sum(root.row_list()).store(words.data());
    set_total(root, GradientSum::load(shard().all_sum(std::move(words)).data()));
  }

  void start_root(const BuildContext& context, IndexView& root, Worker& worker) {
    for (size_t j = 0; j < context.data.features(); ++j) {
      if (bins_.bins(j) || context.data.has_many_categories(j)) continue;
      throw InputError("nearly all categories of column " +
                       quoted(context.data.schema.features[j].name) +
                       " have only rows of weight zero; drop those rows to fit on a cluster");
    }
    categories_ = category_offset(context, context.data.features());
    sum_root(root);
    sum_own_rows(context, root, worker);
    waiting_.push_back({histogram_of(root), nullptr, is_impure(root), false});
  }

  bool is_impure(const IndexView& view) const {
    return !make_scorer(view, total_of(view)).is_pure();
  }

  void sum_own_rows(const BuildContext& context, IndexView& view, Worker& worker) {
    Histogram& histogram = *(histogram_of(view) = histograms_.take());
    bins_.sum_rows(view.row_list(), tree_.gradients, histogram, nullptr, spare_, worker);
    add_categories(context, view.row_list(), tree_.gradients.rows(), histogram, nullptr, worker);
    histogram.has_categories = true;
  }

  void release(Histogram* histogram) {
    is_pure_.erase(histogram), histograms_.give_back(histogram);
  }

  // Turns the waiting sums into those of all shards.
  void exchange() {
    message_.clear();
    for (const Waiting& node : waiting_) write(node, message_);
    shard().all_sum_in_place(message_);
    const u64* next = message_.data();
    for (const Waiting& node : waiting_) read(node, next);
    waiting_.clear();
  }

  void write(const Waiting& node, Words& words) const {
    const auto write_sum = [&](GradientSum sum) {
      u64 own[GradientSum::kWords];
      sum.store(own);
      for (const u64 word : own) words.push_back(word);
    };
    words.push_back(node.is_impure), words.push_back(node.sibling_is_impure);
    for (size_t bin = 0; bin < bins_.histogram_size(); ++bin) write_sum(node.own->sums[bin]);
    for (size_t c = 0; c < categories_; ++c) {
      const CategorySum& category = node.own->categories[c];
      write_sum(category.sum);
      for (int limb = 0; limb < 3; ++limb)
        words.push_back(static_cast<u64>(category.squares >> limb * kLimbBits) %
                        (u64{1} << kLimbBits));
    }
  }

  void read(const Waiting& node, const u64*& next) {
    const auto read_sum = [&] {
      return GradientSum::load(std::exchange(next, next + GradientSum::kWords));
    };
    const auto [own, sibling] = std::pair(node.own, node.sibling);
    is_pure_[own] = next[0] == 0;
    if (sibling) is_pure_[sibling] = next[1] == 0;
    next += 2;
    for (size_t bin = 0; bin < bins_.histogram_size(); ++bin) {
      own->sums[bin] = read_sum();
      if (sibling) sibling->sums[bin] -= own->sums[bin];
    }
    for (size_t c = 0; c < categories_; ++c) {
      CategorySum& category = own->categories[c] = {read_sum(), 0};
      for (int limb = 0; limb < 3; ++limb) category.squares += u128{*next++} << limb * kLimbBits;
      if (sibling)
        sibling->categories[c].sum -= category.sum,
            sibling->categories[c].squares -= category.squares;
    }
  }

  std::vector<WeighedNode> gather_rows(Node& root) {
    std::vector<WeighedNode> nodes;
    for (const ListedNode& node : list_nodes(root)) nodes.push_back({node});
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
      if (node->left) {
        const WeighedNode &left = nodes[node->left], &right = nodes[node->left + 1];
        node->rows = {left.rows.data, left.rows.size + right.rows.size};
        node->count = left.count + right.count;
      } else {
        node->rows = leaf_rows_.at(node->node), node->count = node->node->rows;
      }
    }
    leaf_rows_.clear();
    return nodes;
  }

  void find_heaviest(std::vector<WeighedNode>& nodes) const {
    Numbers own;
    for (const WeighedNode& node : nodes)
      own.push_back(node.left ? 0 : NodeWeights::heaviest(tree_.sample.weights, node.rows));
    const Numbers all = shard().all_gather(own);
    for (size_t i = nodes.size(); i-- > 0;) {
      WeighedNode& node = nodes[i];
      if (node.left)
        node.heaviest = std::max(nodes[node.left].heaviest, nodes[node.left + 1].heaviest);
      for (size_t k = i; k < all.size(); k += nodes.size())
        node.heaviest = std::max(node.heaviest, all[k]);
    }
  }

  size_t categories_ = 0;  // how many sums of many-category columns a histogram has
  std::vector<Waiting> waiting_;
  Words message_;
  // Whether the node of each complete histogram is pure. A waiting histogram has no entry.
  std::unordered_map<const Histogram*, bool> is_pure_;
  std::unordered_map<const Node*, Span<const u32>> leaf_rows_;
};

}  // namespace

size_t histogram_bytes(const Schema& schema) {
  size_t bytes = 0;
  for (const Feature& feature : schema.features) {
    const size_t bins = 1 + (feature.kind == Kind::category ? feature.levels.size() : kMaxBins);
    bytes += bins * sizeof(u64) * (has_many_levels(feature) ? 5 : 2);
  }
  return bytes;
}

size_t nodes_in_message(size_t histogram_bytes) {
  return std::clamp<size_t>((size_t{8} << 20) / (histogram_bytes + 1), 2, 128);
}

std::unique_ptr<Splitter> make_shard_splitter(const BoostingSettings& settings, BoostedTree& tree,
                                              const BinnedTable& bins, HistogramPool& histograms) {
  return std::make_unique<ShardSplitter>(settings, tree, bins, histograms);
}

}  // namespace vectorforge
