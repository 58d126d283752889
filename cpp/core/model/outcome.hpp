// What a model predicts, where that is more than one number or one class.
#pragma once

#include "../data/labels.hpp"
#include "../tree/flat_tree.hpp"

namespace vectorforge {

struct TargetColumn {
  std::string name;  // empty if y's columns had no names
  Classes classes;   // none for numbers
};

struct Outcome {
  static Outcome of(const Labels& labels);

  std::vector<TargetColumn> targets;  // empty unless y had several columns
  Numbers event_times;                // for survival: distinct and ascending
  Numbers baseline_hazard;            // of a Cox model: cumulative, at each of those times
  bool has_offset = false;

  bool is_survival() const { return !event_times.empty(); }
  bool is_plain() const { return targets.empty() && !is_survival() && !has_offset; }
  bool has_several_classifications() const {
    return !targets.empty() && targets.front().classes.size() > 0;
  }
  // The length of the vector that stands for several targets: a mean for each, or else a share for
  // each of their classes.
  size_t joint_width() const;

  // Turns such a vector into each target's number, or the position of its likeliest class.
  void decide(const double* vector, double* predictions) const;
};

// Whether both have the same targets and classes, are survival or are not, and agree on an offset.
bool is_alike(const Outcome& a, const Outcome& b);

// For each node of a tree of several targets, what it predicts for each of them.
Numbers joint_predictions(const FlatTree& tree, const Outcome& outcome);

// The mean over the targets of the criterion's loss, given a prediction for each.
double joint_loss(const Criterion& criterion, const Labels& labels, size_t row,
                  const double* predictions);

}  // namespace vectorforge
