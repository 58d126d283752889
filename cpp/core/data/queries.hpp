// The queries of a ranking, which are the user's groups, and the NDCG of scores within them
// (Järvelin and Kekäläinen 2002).
#pragma once

#include "target.hpp"
#include "weights.hpp"

namespace vectorforge {

// NDCG counts this many of a query's first rows.
inline constexpr size_t kNdcgDepth = 10;

// Throws unless y holds grades of relevance. `user` is what needs them.
void check_relevance(const Target& target, const std::string& user);

// What a row at that rank from 0 counts for: 1 / log2(rank + 2).
double rank_discount(size_t rank);

struct Queries {
  Queries(const double* groups, const double* relevance, size_t count);

  size_t size() const { return starts.size() - 1; }
  Span<const u32> rows_of(size_t query) const {
    return {&rows[starts[query]], starts[query + 1] - starts[query]};
  }

  // The discounted gain of a query's best order, as far as there are discounts. Here and below, a
  // row of weight zero is absent.
  double ideal_gain(size_t query, const Weights& weights, Span<const double> discounts) const;

  // The mean NDCG of the queries, each with the mean weight of its rows. Rows of equal score share
  // their ranks, and a query without a relevant row counts as 1.
  double ndcg(const double* scores, const Weights& weights) const;

  std::vector<u32> rows;       // those of each query in turn, the most relevant first
  std::vector<size_t> starts;  // where each query's begin, and the last one's end
  Numbers gains;               // for each row of the table, 2^relevance - 1
};

}  // namespace vectorforge
