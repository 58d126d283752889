// The groups that the rows belong to, and the times at which they were observed.
#pragma once

#include "../data/labels.hpp"
#include "../support/thread_pool.hpp"

namespace vectorforge {

// The most of the rows that one group or one time may have.
inline constexpr double kLargestShare = 0.9;

// Refuses groups or times that leave nothing to hold out. Groups that are a ranking's queries have
// another use, so any will do.
void check_groups_and_times(const Labels& labels, bool are_queries = false);

// The groups of some rows. They are numbered in the order in which they first occur in the whole
// table, so their labels' spelling and type change nothing.
struct Groups {
  Groups(const Numbers& keys, const std::vector<u32>& rows, const Shard& shard = kWholeTable);

  std::vector<u32> of;  // for each of the rows
  Words sizes;          // for each group, its rows on all shards
};

// The time up to which about that share of the rows lie. Some rows are always later.
double time_limit(const Labels& labels, const std::vector<u32>& rows, double share, Worker& worker);

// For each of the rows, a key that it shares with those that it may resemble more than chance would
// have it: its group, or else one of twenty stretches of time. It is empty without either.
Numbers related_rows(const Labels& labels, const std::vector<u32>& rows);

}  // namespace vectorforge
