// The tree builder, which every learner of trees uses.
#pragma once

#include "flat_tree.hpp"
#include "partitioner.hpp"
#include "renumbering.hpp"
#include "surrogate_finder.hpp"

namespace vectorforge {

// Grows CART trees on one training set. It keeps its memory from one tree to the next.
class TreeBuilder {
 public:
  // Makes the splitter of the worker with that index.
  using MakeSplitter = std::function<std::unique_ptr<Splitter>(size_t worker)>;

  // Without `make_splitter`, the splitters are those of the options' criterion.
  TreeBuilder(const TrainingSet& data, const TreeOptions& options, ThreadPool& pool,
              const MakeSplitter& make_splitter = {});

  // Grows one tree on all threads. Only the calling thread may use it.
  FlatTree grow(Sample& sample, Random random);

  // Grows one tree with one worker's splitter, while the other workers grow trees of their own.
  FlatTree grow_on_worker(Worker& worker, Sample& sample, Random random);

  struct Outlook {
    double loss;
    size_t leaves;
    size_t categories;  // that its splits give a side, counted for each split
  };
  // The outcome of making this split and growing both children, on one worker. Nothing is kept but
  // the new order of the view's rows.
  Outlook try_split(Worker& worker, const Sample& sample, const IndexView& view,
                    const Split& split);

 private:
  struct alignas(64) Workspace {
    Arena arena;
    std::unique_ptr<Splitter> splitter;
    Partitioner partitioner;
    SurrogateFinder surrogates;
    Renumbering renumberings[Renumbering::kLevels];
    size_t splits = 0;
  };
  struct Job;

  Job prepare(const Sample& sample, bool shares_subtrees);
  FlatTree finish(const Job& job, Worker& worker, Node* root, Span<Workspace> used);
  Node* build_root(const Job& job, Worker& worker, const IndexView& view);
  Node* build(const Job& job, Worker& worker, IndexView view);
  Node* build_in_cache(const Job& job, Worker& worker, IndexView view);
  Node* build_best_first(const Job& job, Worker& worker, const IndexView& view);
  Node* build_in_batches(const Job& job, Worker& worker, const IndexView& view, size_t batch_size);
  bool find_split(const Job& job, Worker& worker, IndexView& view, Split& split);
  std::pair<IndexView, IndexView> make_split(const Job& job, Worker& worker, const IndexView& view,
                                             const Split& split, Node& node);
  void make_leaf(const Job& job, Worker& worker, const IndexView& view, Node& node);

  const TrainingSet& data_;
  const TreeOptions& options_;
  const Kernels& kernels_;
  ThreadPool& pool_;
  std::vector<Workspace> workspaces_;
  std::vector<SearchScratch> scratch_;
};

}  // namespace vectorforge
