// An ensemble in the form that every kind of SHAP value is computed on.
#pragma once

#include "../model/prediction.hpp"
#include "shap_trees.hpp"

#include <map>

namespace vectorforge {

using Quadrature = std::vector<QuadraturePoint>;

// The leaves are halved, and the results doubled, so that a difference cannot overflow.
inline constexpr double kShapHeadroom = 2;

// The number of nodes in the trees of the first rounds.
size_t nodes_in_rounds(const Ensemble& ensemble, size_t rounds);

// It is computed once, and used for every row.
struct ShapModel {
  // The ensemble must have an additive form.
  ShapModel(const Ensemble& model, size_t rounds, size_t feature_count, ThreadPool& pool);

  size_t columns() const { return features - ensemble.features.derived().size(); }
  Span<const FlatTree> flat_trees() const { return {ensemble.trees.data(), trees.size()}; }
  const Quadrature& quadrature(const OutputTree& tree) const {
    return quadratures.at(divide_up(tree.most_features, 2));
  }
  // An output's result, where sum(k) is what the trees of output k have added up to.
  template <class Sum>
  double result(size_t output, Sum sum) const {
    return kShapHeadroom * (has_complement && output == 0 ? 0 - sum(size_t{1}) : sum(output));
  }

  const Ensemble& ensemble;
  const size_t features, outputs;
  const bool has_complement;  // whether output 0 is 1 less output 1, and so needs no trees
  std::vector<std::vector<OutputTree>> trees;
  std::map<size_t, Quadrature> quadratures;  // by their number of points
  Numbers starts, bases;  // by output: before any tree, and on average over the training rows
};

}  // namespace vectorforge
