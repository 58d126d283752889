// Exact k-nearest-neighbour search.
#pragma once

#include "../support/record.hpp"
#include "../support/thread_pool.hpp"

namespace vectorforge {

struct Neighbour {
  double distance;
  size_t row;

  bool operator<(const Neighbour& other) const {
    return distance < other.distance || (distance == other.distance && row < other.row);
  }
};

using NeighbourVisitor = std::function<void(size_t query, const std::vector<Neighbour>&)>;

// Calls `visit`, on any thread, with each query's k nearest rows by Euclidean distance, nearest
// first. A tie goes to the earlier row. A coordinate that is missing in the query or the row is
// skipped, and the distance is scaled up to the full width. Both tables are row-major, and there
// must be at least k rows.
void find_neighbours(const Numbers& rows, const Numbers& queries, size_t width, size_t k,
                     const Runtime& runtime, const NeighbourVisitor& visit);

// The commonest class among the first k neighbours. A tie goes to the first class.
double vote(const std::vector<Neighbour>& neighbours, size_t k, const Numbers& class_of);

}  // namespace vectorforge
