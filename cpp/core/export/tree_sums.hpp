// A model's trees as a step of a Program.
#pragma once

#include "feature_steps.hpp"

#include <map>

namespace vectorforge {

// Every split becomes one of the two kinds that all targets have: a threshold with a side for
// missing values, or a set of codes that is never missing. A split with surrogates tests a value of
// its own, which is the row's side.
class TreeExporter {
 public:
  TreeExporter(Program& program, const Model& model, const FeatureSteps& features);

  // Appends what a leaf of tree t adds to the sums.
  using AddEntries = std::function<void(size_t t, const FlatNode& leaf, std::vector<LeafEntry>&)>;

  // Adds up the trees [first, last) from `starts`. `bases` is empty, or has a value for each sum.
  Values sum(size_t first, size_t last, const Values& starts, const Values& bases,
             const AddEntries& add_entries);

 private:
  // A feature, and for an ordered one whether unseen labels are to lie above all levels.
  using View = std::pair<u32, bool>;

  Value read(View view);
  Value side_of(const FlatTree& tree, const FlatNode& split);
  Value side_of(const Surrogate& test, Value otherwise, double unseen = -1);
  void add_set(const FlatTree& tree, const FlatNode& split, ExportedNode& node,
               std::vector<u32>& codes) const;

  Program& program_;
  const Model& model_;
  const FeatureSteps& features_;
  // For each feature of categories, the levels that some split tests for, ascending. Their codes
  // count from 1, the next code is a missing value, and 0 is any other label.
  std::vector<std::vector<u32>> tested_;
  std::map<View, Value> views_;
  std::map<const FlatNode*, Value> sides_;  // of the splits that have surrogates
};

}  // namespace vectorforge
