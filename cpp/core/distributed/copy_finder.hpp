// Finding the copies that a local fit would merge, without holding all rows' keys in one place.
//
// Each partition makes the keys of its rows and a RepeatSample. The samples together give the
// table's CopyRule. The keys are then dealt into buckets, so that rows which must be compared meet
// in one bucket, and each bucket tells the partitions which of their rows get a new weight.
#pragma once

#include "../resampling/repeats.hpp"

namespace vectorforge {

// A row of positive weight, with the x and y of its RowKey.
struct KeyedRow {
  u64 x, y;
  u64 row;  // within its partition
  double weight;
};

struct PartitionKeys {
  std::vector<KeyedRow> rows;
  RepeatSample sample;
};

// The partition must be coded as the whole table is, and its weights must include class weights.
PartitionKeys key_rows(const Table& partition, const Labels& labels);

// Deals one partition's rows into that many buckets, and keeps their order.
std::vector<std::vector<KeyedRow>> deal_keys(Span<const KeyedRow> rows, CopyRule rule,
                                             size_t buckets);

// The weight of a row once copies are merged. That of a copy is zero.
struct NewWeight {
  u64 row;  // within its partition
  double weight;
};

// What a plan must know of all buckets together.
struct MergedCopies {
  size_t count = 0;     // of the rows whose weight has moved to their first row
  double heaviest = 0;  // of the new weights
};

// What one bucket has found in one partition. It lists only the weights that change.
struct MergedPiece {
  std::vector<NewWeight> new_weights;
  MergedCopies merged;
};

// `pieces` are what each partition has dealt to one bucket, in the order of the table.
std::vector<MergedPiece> merge_bucket(const std::vector<Span<const KeyedRow>>& pieces,
                                      CopyRule rule);

}  // namespace vectorforge
