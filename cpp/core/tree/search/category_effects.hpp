// Telling real differences between many categories from noise, with a random-effects model.
//
// A row's residual is its weighted deviation from the node's mean. If the categories do not differ,
// the residuals of two rows of one category are unrelated, and their products sum to about 0. A
// category of one row has no such pair, so a column of ids never shows a difference.
#pragma once

#include "../../support/buffer.hpp"

namespace vectorforge {

// What one category's rows in a node add up to.
struct CategoryTotals {
  u32 group;  // its position among the node's groups
  double rows, weight;
  double residual;  // the sum of its rows' residuals
  double squares;   // the sum of their squares
  double count;     // the effective number of rows, which is lower if their weights differ
  double noise;     // noise alone gives `residual` a variance in proportion to this
  double effect;    // the result: residual / weight, shrunk toward 0
};

// How much evidence a split of many categories needs. The defaults suit a tree that predicts on its
// own. Trees that are averaged or shrunk gain from weaker signals too.
struct CategoryTest {
  double z = 3;  // by how many standard errors the categories must differ
  // The least share of the gap between the two sides that must be expected to hold on new rows.
  // Below a half, leaves with the full gap predict worse than no split does.
  double least_reliability = 0.5;
};

// Estimates each category's effect by empirical Bayes. Returns false if the categories differ no
// more than chance would make them. If only the common ones differ, the rare ones get an effect of
// 0.
bool estimate_effects(Span<CategoryTotals> categories, double z);

struct EffectScratch {
  Buffer<u64> items, spare;
  std::vector<CategoryTotals> sorted;
};

// Sorts by effect, and then by group.
void sort_by_effect(std::vector<CategoryTotals>& categories, EffectScratch& scratch);

}  // namespace vectorforge
