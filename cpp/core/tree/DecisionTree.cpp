// CART: check, search, split, recurse, leaf.
#include "DecisionTree.hpp"

#include <queue>

namespace vectorforge {

namespace {

// A smaller subtree is done before another thread could pick it up.
constexpr size_t kRowsWorthSharing = 48;

View root_view(Sample& sample, Random random) {
  return {{sample.rows.data(), sample.rows.size()}, 0, random, {}};
}

}  // namespace

struct TreeBuilder::Job {
  Growth growth;
  double min_gain;
  bool shares_subtrees;
};

// Returns the subtree over the view's rows. Only the smaller child is a recursive call, and the
// loop goes on with the larger, so the stack holds log n frames however deep the tree is.
Node* TreeBuilder::build(const Job& job, Worker& worker, View view) {
  Node* root = nullptr;
  for (Node** link = &root;;) {
    Node* node = *link = workspaces_[worker.index].arena.make<Node>();

    Split split;
    if (!find_split(job, worker, view, split)) {
      make_leaf(job, worker, view, *node);
      return root;
    }

    const auto [left, right] = make_split(job, worker, view, split, *node);
    const bool left_is_smaller = left.rows.size <= right.rows.size;
    const View& smaller = left_is_smaller ? left : right;
    const View& larger = left_is_smaller ? right : left;
    Node** smaller_link = left_is_smaller ? &node->left : &node->right;
    Node** larger_link = left_is_smaller ? &node->right : &node->left;

    if (job.shares_subtrees && smaller.rows.size >= kRowsWorthSharing && team_.wants_tasks()) {
      team_.spawn([this, &job, larger, larger_link](Worker& other) {
        *larger_link = build(job, other, larger);
      });
      link = smaller_link, view = smaller;
    } else {
      *smaller_link = build(job, worker, smaller);
      link = larger_link, view = larger;
    }
  }
}

// Always splits the leaf that gains most, and the oldest of equals, until there are enough leaves.
Node* TreeBuilder::build_best_first(const Job& job, Worker& worker, const View& view) {
  struct Open {
    Node* node;
    View view;
    Split split;
    size_t age;
    bool operator<(const Open& other) const {
      return split.gain != other.split.gain ? split.gain < other.split.gain : age > other.age;
    }
  };
  std::priority_queue<Open> frontier;
  size_t opened = 0, leaves = 1;
  const auto open = [&](const View& rows) {
    Open entry{workspaces_[worker.index].arena.make<Node>(), rows, {}, opened++};
    if (leaves < options_.max_leaf_nodes && find_split(job, worker, rows, entry.split)) {
      frontier.push(entry);
    } else {
      make_leaf(job, worker, rows, *entry.node);
    }
    return entry.node;
  };

  Node* root = open(view);
  while (!frontier.empty()) {
    Open best = frontier.top();
    frontier.pop();
    if (leaves == options_.max_leaf_nodes) {
      make_leaf(job, worker, best.view, *best.node);
      continue;
    }
    const auto [left, right] = make_split(job, worker, best.view, best.split, *best.node);
    ++leaves;
    best.node->left = open(left);
    best.node->right = open(right);
  }
  return root;
}

bool TreeBuilder::find_split(const Job& job, Worker& worker, const View& view, Split& split) {
  if (view.depth >= options_.max_depth || view.rows.size < options_.min_samples_split ||
      view.rows.size / 2 < options_.min_samples_leaf) {
    return false;
  }
  Workspace& space = workspaces_[worker.index];
  return space.splitter->best_split(job.growth, view, worker, space.arena, split) &&
         split.gain >= job.min_gain;
}

std::pair<View, View> TreeBuilder::make_split(const Job& job, Worker& worker, const View& view,
                                              Split& split, Node& node) {
  Workspace& space = workspaces_[worker.index];
  if (options_.loss.predicts_quantile()) {
    node.value = space.leaves.quantile(view, job.growth.sample, options_.loss);
  }
  const std::pair<View, View> children = space.partitioner.divide(job.growth, view, split);
  node.rule = split.rule;
  node.loss = split.gain;
  return children;
}

void TreeBuilder::make_leaf(const Job& job, Worker& worker, const View& view, Node& node) {
  Workspace& space = workspaces_[worker.index];
  space.leaves.describe(node, view, job.growth.sample, options_.loss, space.arena);
  worker.tick(view.rows.size);
}

TreeBuilder::TreeBuilder(const TrainingSet& data, const TreeOptions& options, Team& team)
    : data_(data),
      options_(options),
      kernels_(choose_kernels()),
      team_(team),
      workspaces_(team.size()),
      scratch_(team.size()) {
  for (Workspace& space : workspaces_) space.splitter = make_splitter(options.loss);
}

TreeBuilder::Job TreeBuilder::prepare(const Sample& sample, bool shares_subtrees) {
  const Span<const u32> rows{sample.rows.data(), sample.rows.size()};
  const NodeWeights weights(sample.weights, rows);
  const double total = static_cast<double>(weights.total(rows)) * weights.unit();
  // A decrease that equals the limit on paper must not miss it by a rounding.
  const double decrease = std::ldexp(options_.min_impurity_decrease, -options_.loss.exponent());
  return {{data_, options_, kernels_, sample, scratch_, options_.min_weight_fraction_leaf * total},
          decrease * total * (1 - 1e-12),
          shares_subtrees};
}

Node* TreeBuilder::build_root(const Job& job, Worker& worker, const View& view) {
  return options_.max_leaf_nodes == kUnlimited ? build(job, worker, view)
                                               : build_best_first(job, worker, view);
}

FlatTree TreeBuilder::grow(Sample& sample, Random random) {
  for (Workspace& space : workspaces_) space.arena.clear();
  const Job job = prepare(sample, team_.size() > 1);
  Node* root = nullptr;
  team_.run([&](Worker& worker) { root = build_root(job, worker, root_view(sample, random)); });
  return flatten(root, data_.schema, options_.loss, sample.weights.exponent);
}

FlatTree TreeBuilder::grow_alone(Worker& worker, Sample& sample, Random random) {
  workspaces_[worker.index].arena.clear();
  const Node* root = build_root(prepare(sample, false), worker, root_view(sample, random));
  return flatten(root, data_.schema, options_.loss, sample.weights.exponent);
}

}  // namespace vectorforge
