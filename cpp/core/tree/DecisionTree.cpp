// The CART algorithm: find a node's best split, partition its rows, and recurse until only leaves
// remain.
#include "DecisionTree.hpp"

#include "equal_leaves.hpp"

#include <queue>
#include <utility>

namespace vectorforge {

namespace {

// A subtree with fewer rows is finished before another thread could pick it up.
constexpr size_t kMinRowsToShareSubtree = 48;

IndexView root_view(Sample& sample, Random random) {
  IndexView root{{sample.rows.data(), sample.rows.size()}, 0, random, {}};
  root.count += sample.rows_elsewhere;
  return root;
}

}  // namespace

struct TreeBuilder::Job {
  BuildContext context;
  double min_gain;
  bool shares_subtrees;
  size_t cached_rows;  // subtrees of up to this many rows grow on a contiguous copy of them
  size_t copies = 0;   // how many times the rows have been copied already
};

// Returns the subtree over the view's rows. Only the smaller child is a recursive call, and the
// loop goes on with the larger, so the stack holds log n frames however deep the tree is.
Node* TreeBuilder::build(const Job& job, Worker& worker, IndexView view) {
  Node* root = nullptr;
  for (Node** link = &root;;) {
    if (view.rows.size <= job.cached_rows && options_.max_depth - view.depth > 2) {
      *link = build_in_cache(job, worker, view);
      return root;
    }
    Node* node = *link = workspaces_[worker.index].arena.make<Node>();

    Split split;
    if (!find_split(job, worker, view, split)) {
      make_leaf(job, worker, view, *node);
      return root;
    }

    const auto [left, right] = make_split(job, worker, view, split, *node);
    const bool left_is_smaller = left.rows.size <= right.rows.size;
    const IndexView& smaller = left_is_smaller ? left : right;
    const IndexView& larger = left_is_smaller ? right : left;
    Node** smaller_link = left_is_smaller ? &node->left : &node->right;
    Node** larger_link = left_is_smaller ? &node->right : &node->left;

    if (job.shares_subtrees && smaller.rows.size >= kMinRowsToShareSubtree && pool_.wants_tasks()) {
      pool_.spawn([this, &job, larger, larger_link](Worker& other) {
        *larger_link = build(job, other, larger);
      });
      link = smaller_link, view = smaller;
    } else {
      *smaller_link = build(job, worker, smaller);
      link = larger_link, view = larger;
    }
  }
}

Node* TreeBuilder::build_in_cache(const Job& job, Worker& worker, IndexView view) {
  const BuildContext context =
      workspaces_[worker.index].renumberings[job.copies].renumber(job.context, view);
  const size_t next_limit = Renumbering::row_limit(data_, options_, view.rows.size, 1);
  return build({context, job.min_gain, false, next_limit, job.copies + 1}, worker, view);
}

// Best-first growth: splits the leaf with the highest gain, and the oldest on a tie, until there
// are max_leaf_nodes leaves.
Node* TreeBuilder::build_best_first(const Job& job, Worker& worker, const IndexView& view) {
  struct Open {
    Node* node;
    IndexView view;
    Split split;
    size_t age;
    bool operator<(const Open& other) const {
      return split.gain != other.split.gain ? split.gain < other.split.gain : age > other.age;
    }
  };
  std::priority_queue<Open> frontier;
  size_t opened = 0, leaves = 1;
  const auto open = [&](const IndexView& rows) {
    Open entry{workspaces_[worker.index].arena.make<Node>(), rows, {}, opened++};
    if (leaves < options_.max_leaf_nodes && find_split(job, worker, entry.view, entry.split)) {
      frontier.push(entry);
    } else {
      make_leaf(job, worker, entry.view, *entry.node);
    }
    return entry.node;
  };

  Node* root = open(view);
  while (!frontier.empty()) {
    const Open best = frontier.top();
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

// Grows the tree that `build` would, but a batch of nodes at a time. Taking the newest nodes first
// keeps few of them waiting.
Node* TreeBuilder::build_in_batches(const Job& job, Worker& worker, const IndexView& view,
                                    size_t batch_size) {
  Node* root = nullptr;
  std::vector<std::pair<Node**, IndexView>> waiting{{&root, view}}, batch;
  while (!waiting.empty()) {
    const auto first =
        waiting.end() - static_cast<std::ptrdiff_t>(std::min(batch_size, waiting.size()));
    batch.assign(first, waiting.end());
    waiting.erase(first, waiting.end());
    for (auto& [link, rows] : batch) {
      Node* node = *link = workspaces_[worker.index].arena.make<Node>();
      if (Split split; find_split(job, worker, rows, split)) {
        const auto [left, right] = make_split(job, worker, rows, split, *node);
        waiting.emplace_back(&node->left, left), waiting.emplace_back(&node->right, right);
      } else {
        make_leaf(job, worker, rows, *node);
      }
    }
  }
  return root;
}

bool TreeBuilder::find_split(const Job& job, Worker& worker, IndexView& view, Split& split) {
  if (!options_.may_split(view.size(), view.depth)) return false;
  Workspace& space = workspaces_[worker.index];
  return space.splitter->best_split(job.context, view, worker, space.arena, split) &&
         split.gain >= job.min_gain;
}

std::pair<IndexView, IndexView> TreeBuilder::make_split(const Job& job, Worker& worker,
                                                        const IndexView& view, const Split& split,
                                                        Node& node) {
  Workspace& space = workspaces_[worker.index];
  node.value = options_.criterion->split_value(job.context, view, space.splitter->leaf_scratch);
  node.loss = split.gain;
  ++space.splits;
  auto children = space.partitioner.partition(job.context, view, split, *space.splitter, node.rule);
  space.splitter->after_partition(job.context, view, split, children.first, children.second,
                                  worker);
  if (options_.surrogates > 0)
    space.surrogates.add(job.context, view, worker, *space.splitter, node, children);
  return children;
}

void TreeBuilder::make_leaf(const Job& job, Worker& worker, const IndexView& view, Node& node) {
  Workspace& space = workspaces_[worker.index];
  node.rows = static_cast<u32>(view.size());
  space.splitter->fit_leaf(job.context, view, space.arena, node);
  worker.tick(view.rows.size);
}

TreeBuilder::TreeBuilder(const TrainingSet& data, const TreeOptions& options, ThreadPool& pool,
                         const MakeSplitter& make_splitter)
    : data_(data),
      options_(options),
      kernels_(choose_kernels()),
      pool_(pool),
      workspaces_(pool.size()),
      scratch_(pool.size()) {
  for (size_t worker = 0; worker < pool.size(); ++worker) {
    workspaces_[worker].splitter =
        make_splitter ? make_splitter(worker) : options.criterion->make_splitter();
    workspaces_[worker].splitter->leaf_scratch.worker = &pool.worker(worker);
  }
}

TreeBuilder::Job TreeBuilder::prepare(const Sample& sample, bool shares_subtrees) {
  const Span<const u32> rows{sample.rows.data(), sample.rows.size()};
  const NodeWeights weights(sample.weights, rows);
  const double total = static_cast<double>(weights.total(rows)) * weights.unit();
  // The tolerance below keeps a split whose decrease equals the limit but for rounding.
  const double decrease =
      std::ldexp(options_.min_impurity_decrease, -options_.criterion->loss_exponent());
  return {{data_, options_, kernels_, sample, scratch_, options_.min_weight_fraction_leaf * total,
           data_.ranks.view()},
          decrease * total * (1 - 1e-12),
          shares_subtrees,
          workspaces_[0].splitter->allows_renumbering()
              ? Renumbering::row_limit(data_, options_, data_.table.rows,
                                       shares_subtrees ? 8 * pool_.size() : 1)
              : 0};
}

Node* TreeBuilder::build_root(const Job& job, Worker& worker, const IndexView& view) {
  const size_t batch_size = workspaces_[worker.index].splitter->nodes_at_once(data_);
  return options_.max_leaf_nodes != kUnlimited ? build_best_first(job, worker, view)
         : batch_size > 1                      ? build_in_batches(job, worker, view, batch_size)
                                               : build(job, worker, view);
}

FlatTree TreeBuilder::finish(const Job& job, Worker& worker, Node* root, Span<Workspace> used) {
  const Sample& sample = job.context.sample;
  size_t nodes = 1;
  for (Workspace& space : used) {
    space.partitioner.finish();
    nodes += 2 * std::exchange(space.splits, 0);
  }
  workspaces_[worker.index].splitter->finish_tree(job.context, *root, worker);
  options_.criterion->fit_nodes(*root, options_, sample);
  if (!options_.monotonic.empty() && !options_.keeps_equal_leaves)
    join_equal_leaves(*root, options_.criterion->has_classes(), used[0].arena);
  FlatTree tree =
      flatten(root, {data_.schema, *options_.criterion, sample.weights.exponent, nodes});
  for (Workspace& space : used) space.arena.clear(), space.surrogates.clear();
  return tree;
}

FlatTree TreeBuilder::grow(Sample& sample, Random random) {
  const Job job = prepare(sample, pool_.size() > 1);
  Node* root = nullptr;
  pool_.run([&](Worker& worker) { root = build_root(job, worker, root_view(sample, random)); });
  return finish(job, pool_.caller(), root, {workspaces_.data(), workspaces_.size()});
}

FlatTree TreeBuilder::grow_on_worker(Worker& worker, Sample& sample, Random random) {
  const Job job = prepare(sample, false);
  Node* root = build_root(job, worker, root_view(sample, random));
  return finish(job, worker, root, {&workspaces_[worker.index], 1});
}

TreeBuilder::Outlook TreeBuilder::try_split(Worker& worker, const Sample& sample,
                                            const IndexView& view, const Split& split) {
  const Job job = prepare(sample, false);
  Workspace& space = workspaces_[worker.index];
  Node root;
  const auto [left, right] = make_split(job, worker, view, split, root);
  root.left = build(job, worker, left), root.right = build(job, worker, right);
  Outlook outlook{0, 0, 0};
  for (std::vector<const Node*> pending{&root}; !pending.empty();) {
    const Node* node = pending.back();
    pending.pop_back();
    if (node->left) {
      pending.insert(pending.end(), {node->left, node->right});
      if (const Subset* subset = node->rule.subset)
        outlook.categories += subset->left.size + subset->right.size;
    } else {
      outlook.loss += node->loss, ++outlook.leaves;
    }
  }
  space.partitioner.finish(), space.arena.clear(), space.splits = 0;
  return outlook;
}

}  // namespace vectorforge
