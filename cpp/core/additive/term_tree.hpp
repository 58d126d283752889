// A term's table as a tree that looks it up. Prediction, explanation, export and storage then serve
// an additive model as they do any booster.
#pragma once

#include "centring.hpp"

namespace vectorforge {

struct TermTree {
  FlatTree tree;
  Numbers spreads;  // for each leaf, the standard deviation of its value over the folds
};

// What the trees of one fit share.
struct TermTreeSettings {
  const Schema& schema;
  const Objective& objective;
  int weight_exponent;
  // Cells share a leaf unless parting them lowers the weighted squared error by more than this.
  double least_gain;
  // Every value is a multiple of this power of two, so that scores add up exactly in any order.
  double unit;
};

// A missing value or a label that the training rows did not have gets a leaf of 0.
TermTree term_tree(const TermShape& term, const CellTotals& totals, const Numbers& table,
                   const std::vector<const Numbers*>& by_fold, const TermTreeSettings& settings);

}  // namespace vectorforge
