#include "long_queries.hpp"

#include "../data/weights.hpp"
#include "groups.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// A list keeps at least this many rows, of which this many are relevant. So a query with a few hits
// among many rows stays whole, and each hit still meets its hardest rivals.
constexpr u64 kListRows = 400, kRelevantRows = 30;
// This many lists measure NDCG well enough.
constexpr u64 kEnoughLists = 1000;

// A number for the list of each row of the table, if query q is dealt into parts[q] of them.
Numbers deal(const Labels& labels, const std::vector<u32>& rows, const Groups& queries,
             const Words& parts) {
  Words firsts(parts.size()), dealt(parts.size());
  std::partial_sum(parts.begin(), parts.end() - 1, firsts.begin() + 1);
  Numbers lists(labels.rows);
  for (size_t i = 0; i < rows.size(); ++i) {
    const u32 query = queries.of[i];
    lists[rows[i]] = static_cast<double>(firsts[query] + dealt[query]++ % parts[query]);
  }
  return lists;
}

}  // namespace

void divide_dominant_query(Labels& labels) {
  const std::vector<u32> rows = weighted_rows({labels.weights}, labels.rows);
  if (labels.groups.empty() || rows.empty()) return;
  const Groups queries(labels.groups, rows);
  Words parts;
  for (const u64 size : queries.sizes) {
    const bool dominates =
        static_cast<double>(size) > kLargestShare * static_cast<double>(rows.size());
    parts.push_back(dominates ? std::clamp<u64>(size / 20, 2, 10) : 1);
  }
  if (*std::max_element(parts.begin(), parts.end()) > 1)
    labels.groups = deal(labels, rows, queries, parts);
}

void divide_long_queries(Labels& labels) {
  const std::vector<u32> rows = weighted_rows({labels.weights}, labels.rows);
  if (labels.groups.empty() || rows.empty()) return;
  const Groups queries(labels.groups, rows);
  Words relevant(queries.sizes.size()), parts;
  for (size_t i = 0; i < rows.size(); ++i)
    relevant[queries.of[i]] += labels.target().at(rows[i]) > 0;
  for (size_t q = 0; q < relevant.size(); ++q) {
    const u64 most = std::min<u64>({queries.sizes[q] / kListRows, relevant[q] / kRelevantRows,
                                    kEnoughLists / relevant.size()});
    parts.push_back(std::max<u64>(1, most));
  }
  if (*std::max_element(parts.begin(), parts.end()) > 1)
    labels.lists = deal(labels, rows, queries, parts);
}

}  // namespace vectorforge
