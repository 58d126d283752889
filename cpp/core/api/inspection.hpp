// The questions that the hosts ask about a fitted model.
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// Answers a question about a model by its name, so that each binding needs one entry point.
// Tables have one array for each column, with NaN for a missing cell.
//
//   describe      type, columns, named, terms, class_kind, classes, rounds, leaves,
//                 trees_have_classes, tree_weights, survival, has_offset, and for a y of several
//                 columns: targets, targets_named, target_classes (their counts)
//   classes       describe's arrays about classes, for one of those columns. Takes `target`
//   locate_targets  position: where each of those columns is in another y, by name if both have
//                 names. Takes that y's `names` and `width`
//   schema        the model file's "columns.", "levels.", "abridged.", "formats." and "terms."
//   features      a row for each feature, and the names of their `columns` end to end
//   term          values: those of a formula's term. Takes its `column`, and its source's `values`
//   parameters    the parameters that the fit used
//   arguments     those as a constructor takes them: see arguments.hpp
//   results       what the fit found besides the trees: "cv.", "oob." and "history." sections
//   summary       text
//   rules         text. Takes `tree`, `max_depth`, `labels`, `time_unit`, and `digits` or
//                 `threshold_digits`
//   splits        a row for each node. `feature` is a feature's index, `missing` and `unseen` are 1
//                 for right, and `value` is a class's index where the trees have classes.
//                 Of `categories`, a node sends left those from `category_start`, and right those
//                 from `category_middle` up to `category_end`. `counts` has a run of nodes for each
//                 `count_name`. Takes `counts`
//   nodes         scikit-learn's arrays for one tree. Takes `tree`
//   diagram       see explain/drawing/diagram.hpp. Takes what `rules` does, `layout`,
//                 `colors`, `font_size`, and the Measures
//   curve_legend  see explain/drawing/curve_legend.hpp
//   outputs       position, output, name: see explain/output_names.hpp
//   palette       colour, for each of the series in `names`. Takes `colors`
//   labels        names, words, categories: those arguments, as the argument `labels` renames them
//   duration_unit  name, seconds: the unit of an axis that reaches so many `seconds`
//   event_times   time, for each distinct event of a survival model
//   importance    importance, and for permutations standard_error, for each column. Takes `kind`
//   draws         counts: how often one tree of a forest drew each row. Takes `tree`, `rows` or the
//                 checked `weights`, and the parameters of Bagging
//   pruning_path  ccp_alphas, impurities, leaves
Record inspect(const Model& model, const std::string& question, const Record& arguments);

}  // namespace vectorforge
