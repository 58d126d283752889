// Adding trees to a forest that was fitted before.
#pragma once

#include "../learner.hpp"

namespace vectorforge {

// A hash of the training rows, which tells whether a warm start has the rows that the forest began
// with. It is a sum over the rows, so the partitions of a table can be added up in any order.
struct Fingerprint {
  // `first_row` is where these rows begin in the whole table.
  static Fingerprint of(const Table& table, const Labels& labels, size_t first_row = 0);

  // The hash as it is stored in the result "fingerprint": its top 53 bits, which a double holds
  // exactly.
  double number() const { return static_cast<double>(sum >> 11); }

  u64 sum = 0;
};

// Checks that the earlier forest can be extended to `ntrees` trees, and returns its trees. If the
// new trees will have other rows or other draws, this empties the result "fingerprint".
std::vector<FlatTree> warm_start_trees(const Model& earlier, FitContext& fit, size_t ntrees);

}  // namespace vectorforge
