#pragma once

#include "../../data/labels.hpp"
#include "../../support/thread_pool.hpp"

namespace vectorforge {

// A hash of the training rows, which tells whether a warm start has the rows that the forest began
// with. It is a sum over the rows, so the partitions of a table can be added up in any order.
struct Fingerprint {
  // `first_row` is where these rows begin in the whole table.
  static Fingerprint of(const Table& table, const Labels& labels, size_t first_row,
                        ThreadPool& pool);

  // The hash as it is stored in the result "fingerprint": its top 53 bits, which a double holds
  // exactly.
  double number() const { return static_cast<double>(sum >> 11); }

  u64 sum = 0;
};

}  // namespace vectorforge
