// Everything that a fit learns from besides X: its targets, weights, offsets, events, groups and
// times.
#pragma once

#include "class_costs.hpp"
#include "schema.hpp"
#include "weights.hpp"

namespace vectorforge {

inline constexpr size_t kMaxTargets = 10'000;

// A table and its labels, as a host gives them.
struct Examples {
  Table table;
  std::vector<LabelColumn> labels;

  // The first target column, which every supervised fit has.
  LabelColumn& y() { return labels.at(0); }
};

// The labels that a learner can use. Every learner takes one target, weights, groups and times.
struct LabelSupport {
  bool several_targets = false, offsets = false, events = false;

  // Throws an error that names any unsupported column, so that none is silently ignored.
  void check(const std::vector<LabelColumn>& columns, const std::string& learner) const;
};

inline constexpr LabelSupport kEveryLabel{true, true, true};

// The columns of labels, checked and grouped by role. A role that was not given is empty.
struct Labels {
  Labels(std::vector<LabelColumn> columns, size_t row_count, Mode mode);

  Target& target() { return targets.front(); }
  const Target& target() const { return targets.front(); }

  Weights canonical_weights() const { return Weights::from(weights, *shard); }

  // The target whose numbers are largest, and so set the unit of the losses.
  const Target& largest_target() const;
  // These labels with one target in place of all of theirs.
  Labels with_target(Target only) const;
  // The labels of some rows, of which none is a copy of another.
  Labels of_rows(const std::vector<u32>& picked) const;
  // A number for each row's query, in a ranking.
  const Numbers& queries() const { return lists.empty() ? groups : lists; }

  size_t rows;
  std::vector<Target> targets;
  Numbers weights, offsets, events;
  // A number for each row's group. It depends only on the group's label, so partitions agree on it.
  Numbers groups;
  Numbers lists;  // the parts of the groups that a ranking learns from; see long_queries.hpp
  Numbers times;
  std::string time_format;  // in which text was read as the times; see formats.hpp
  Numbers class_factors;    // what `class_weight` has multiplied the weights of each class by
  ClassCosts costs;
  // For each row, the first row that it is a copy of. It is empty if there are no copies, or if the
  // fit has not looked for them. See resampling/copies.hpp.
  std::vector<u32> copy_of;
  size_t merged_copies = 0;  // the rows of all shards whose weight was moved to their first row
  const Shard* shard = &kWholeTable;  // on a cluster, the rows are only some of the table's

 private:
  Labels() = default;
  void add_target(LabelColumn given, Mode mode, bool is_alone);
  void check_targets() const;
};

// The name that messages and rules give to the target at this position.
std::string target_name(const std::string& name, size_t position);

// Throws unless each offset is finite, and on a log scale, small enough to exponentiate.
void check_offsets(const Numbers& offsets, bool are_logarithms);

// Throws unless a row's weight is finite and not negative.
void check_weight(double weight, size_t row);

}  // namespace vectorforge
