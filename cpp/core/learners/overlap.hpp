// Validation rows that are copies of training rows, as resampling/repeats.hpp defines copies.
//
// The trees have learned such rows, so they would make a fit stop too late and its intervals too
// narrow. They get a weight of zero.
#pragma once

#include "../data/labels.hpp"
#include "../resampling/repeats.hpp"
#include "../support/parameters.hpp"

namespace vectorforge {

// Whether a booster chooses or calibrates anything on its validation set. Otherwise it only records
// the loss there, which may be that of any rows.
bool relies_on_validation(Parameters parameters);

// It is immutable, so the partitions of a table can be searched at once.
class Overlap {
 public:
  using Evidence = std::vector<RepeatSample::Entry>;

  // `training` gives the targets and their classes. The schema must outlive this object.
  Overlap(Examples validation, const Schema& schema, const Labels& training, ThreadPool& pool);

  // A sample of these training rows, and the keys of those that resemble a validation row.
  Evidence search(const Table& table, const Labels& labels, ThreadPool& pool) const;

  // The validation set's new weights, or none if it has no copies that matter. Throws if too little
  // is left. `evidence` is that of all training rows, which number `training_rows`, end to end.
  Numbers weights(Evidence evidence, size_t training_rows) const;

 private:
  std::vector<u8> find_copied(Evidence evidence, size_t training_rows) const;

  const Schema& schema_;
  const Labels labels_;
  const std::vector<u32> rows_;  // those of positive weight
  const std::vector<RowKey> keys_;
};

// All of the above, for a table that is in one place.
void leave_out_overlap(Examples& validation, const Table& table, const Schema& schema,
                       const Labels& labels, const Runtime& runtime);

}  // namespace vectorforge
