// Everything that a fit learns from besides X: its targets, weights, offsets and events.
#pragma once

#include "target.hpp"

namespace vectorforge {

// A table and its labels, as a host gives them.
struct Examples {
  Table table;
  std::vector<LabelColumn> labels;

  // The first target column, which every supervised fit has.
  LabelColumn& y() { return labels.at(0); }
};

// The labels that a learner can use. Every learner takes one target and weights.
struct LabelSupport {
  bool several_targets = false, offsets = false, events = false;

  // Throws an error that names any unsupported column, so that none is silently ignored.
  void check(const std::vector<LabelColumn>& columns, const std::string& learner) const;
};

// The columns of labels, checked and grouped by role. A role that was not given is empty.
struct Labels {
  Labels(std::vector<LabelColumn> columns, size_t row_count, Mode mode);

  Target& target() { return targets.front(); }
  const Target& target() const { return targets.front(); }

  size_t rows;
  std::vector<Target> targets;
  Numbers weights, offsets, events;
};

// Throws unless a row's weight is finite and not negative.
void check_weight(double weight, size_t row);

}  // namespace vectorforge
