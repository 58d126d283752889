// What any fit on a partitioned table knows after the survey: its parameters, columns and labels.
//
// A *place* is a row's index in the whole table when rows of zero weight are not counted. Trees
// draw their rows by place. The *representatives* are the few rows that the survey keeps; see
// survey.hpp.
//
// A plan is first made as if the table had no copies. If it `merges_copies`, the host looks for
// them as copy_finder.hpp describes, and makes the plan again if there are any. A merged copy has
// no weight, and so no place.
//
// If the plan `derives`, the host then gathers the rows that features are learned from, has one
// worker `study` them, and makes a plan with those features. That one sees a wider table.
#pragma once

#include "../learners/learner.hpp"
#include "copy_finder.hpp"
#include "gathered_rows.hpp"
#include "shared_features.hpp"

namespace vectorforge {

[[noreturn]] void reject_changed_partition();

// What the passes so far have found of one partition.
struct Extent {
  size_t rows, places;
  std::vector<NewWeight> new_weights = {};
  size_t first_row = 0;  // in the table
};

// A plan is immutable, so any number of threads may use it.
class TablePlan {
 public:
  // `representatives` and `counts` are the Representatives of all partitions, end to end.
  TablePlan(const Learner& learner, const Record& parameters, Schema schema,
            Examples representatives, const Numbers& counts, bool has_validation,
            MergedCopies merged);

  size_t population() const;  // the number of places
  size_t classes() const { return labels_.target().classes.size(); }
  // The number of rows of positive weight in each partition and class, listed at that class's first
  // representative. The other representatives have 0. Copies still count here.
  const Numbers& places_of_representatives() const { return places_; }
  // For each class, a representative that has it.
  const std::vector<u32>& example_rows() const { return labels_.target().example_row; }

  // Whether a local fit would look for copies and merge them.
  bool merges_copies() const { return merges_copies_; }
  PartitionKeys key_partition(Examples partition, const Extent& extent) const;
  // Takes the merged sample of all partitions. There is no rule if no repeat would be a copy.
  std::optional<CopyRule> copy_rule(const RepeatSample& sample) const;
  bool copies_matter(size_t copies) const {
    return vectorforge::copies_matter(copies, population(), columns_);
  }

  bool derives() const { return derives_; }
  // The partition's rows that features are learned from.
  RowBundle studied_rows(Examples partition, const Extent& extent) const;
  // Takes those of all partitions in order, and returns the packed SharedFeatures.
  Record study(std::vector<RowBundle> bundles, const Runtime& runtime) const;
  // An upper bound on the memory of that, if the bundles have that many bytes of text.
  size_t study_bytes(size_t text_bytes, size_t threads) const;
  // The memory that the derived features take on a worker that reads that many rows at once.
  size_t feature_bytes(size_t rows) const;

 protected:
  // That plan, with the features that its `study` has returned.
  TablePlan(const TablePlan& plan, const Record& features);

  // Codes a partition's columns and classes as the whole table's, and returns its labels with the
  // class weights applied and the copies merged.
  Labels read_partition(Examples& partition, const Extent& extent) const;
  // The same, but the partition then has the features of `schema_`.
  Labels read_with_features(Examples& partition, const Extent& extent) const;
  // Refuses a value of such a partition that the survey rules out.
  double checked_cell(size_t feature, double value) const {
    const Kind kind = schema_.features[feature].kind;
    if (kind == Kind::empty ? !std::isnan(value) : has_levels(kind) && value == kUnseenLevel)
      reject_changed_partition();
    return value;
  }
  // The labels of some rows of the table, given the columns of Target::at and of any others.
  Labels make_labels(size_t rows, const Column& targets,
                     std::vector<LabelColumn> others = {}) const;
  // Those of gathered rows, which must outlive them. Their y has the range of the whole table's.
  Labels make_labels(const GatheredRows& rows) const;
  // An upper bound on the number of features that a study derives.
  size_t most_derived() const;

  // The members are initialised in the order in which a local fit reads its parameters.
  Parameters parameters_;
  const Schema columns_;  // the user's
  SharedFeatures features_;
  Schema schema_;  // of the columns and then the derived features
  const bool has_validation_;
  Labels labels_;  // of the representatives
  Numbers class_weights_;
  bool equal_weights_ = true;
  int weight_exponent_ = 0;

 private:
  Numbers weigh_representatives(Examples& representatives, const Numbers& counts);
  void weigh_copies(MergedCopies merged);

  const Numbers places_;
  const bool merges_copies_, derives_;
};

}  // namespace vectorforge
