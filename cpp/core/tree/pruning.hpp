// Minimal cost-complexity pruning (Breiman, Friedman, Olshen and Stone 1984).
//
// Alphas here are in the unit of the tree's stored losses, for each unit of weight.
#pragma once

#include "statistics.hpp"

namespace vectorforge {

struct PruningStep {
  double alpha;     // the least alpha at which this subtree is the best one
  double impurity;  // its training loss for each unit of weight
  size_t leaves;
};

class Pruner {
 public:
  // `losses`, if there are any, has each node's loss as a leaf, in place of the criterion's.
  Pruner(const FlatTree& tree, bool has_classes, Numbers losses = {});

  // From the whole tree to its root, one weakest link at a time.
  std::vector<PruningStep> path() const;

  // The subtree that is best at `alpha`. An alpha of 0 keeps every split.
  FlatTree prune(double alpha, const Schema& schema, const Criterion& criterion) const;

  // The least alpha at which a split node would become a leaf, if no ancestor went first.
  double alpha_of(size_t node) const { return alphas_[node]; }

  const NodeStatistics statistics;

 private:
  // Splits that are pruned together.
  struct Block {
    double gain;
    size_t splits;
    double strength() const { return gain / static_cast<double>(splits); }
    bool operator<(const Block& other) const {
      return std::pair(strength(), splits) < std::pair(other.strength(), other.splits);
    }
  };

  const FlatTree& tree_;
  const bool has_classes_;
  const Numbers losses_;
  Numbers alphas_;
  std::vector<Block> blocks_;
};

}  // namespace vectorforge
