// Turning another library's trees into a model that sends every row to the same leaves.
//
// A host reads the other library's model, and describes it in these arrays. Positions count from 0.
//
//   from, type        the library's name, and DecisionTree, RandomForest or GradientBoosting
//   columns.name      none if the columns have no names
//   columns.kind      number, category, or ordered for labels whose codes are compared as numbers
//   columns.levels    how many of `levels.label` each column has, in the order of their codes
//   underscores       1 if the library wrote each space in a name as an underscore
//   classes.kind, classes.label, classes.level   the classes in the library's order, and any
//                     declared order
//   link, initial     for a booster: its link, and a starting score for each output
//   loss              our name for a booster's loss, if we have it
//   scale             what a booster's scores are multiplied by before the link
//   offset            1 if each prediction of a booster needs an offset
//   monotonic_cst     a booster's sign for each column, if it has any constraint
//   trees.size, trees.output   each tree's number of nodes, and the score that it adds to
//
// The trees lie end to end in the arrays below, each with its root first.
//
//   nodes.left, nodes.right   the children within the tree, or -1 in a leaf
//   nodes.column, nodes.threshold, nodes.missing_left, nodes.gain   of splits
//   nodes.lefts, nodes.rights   how many codes of `nodes.level` a split lists on each side
//   nodes.others_left, nodes.unseen_left   the side of a known label that it does not list, and
//                     that of a label that the column lacks
//   lists_one_side    1 if those two are the same, and a split lists only labels of the other side
//   nodes.rows, nodes.weight, nodes.loss   of leaves
//   leaves.value      for each leaf, a number for each output or class
//   leaves.class      what each leaf predicts, if that need not be its likeliest class
//   surrogates.*      `node`, `agreement`, `adjusted`, `reversed`, and the rest as for a node
//
// The gains, the rows, the losses and the last two are optional. thresholds.hpp has three more.
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// Throws an error that names whatever cannot be imported exactly.
Model import_model(const Record& arrays);

}  // namespace vectorforge
