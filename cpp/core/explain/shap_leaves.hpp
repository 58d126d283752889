// What each leaf adds to the interventional SHAP values of some rows.
#pragma once

#include "../support/buffer.hpp"
#include "../support/thread_pool.hpp"
#include "shap_patterns.hpp"

namespace vectorforge {

// It keeps a sum for each slot of the current path and each explained row.
class LeafShares {
 public:
  LeafShares(PathPatterns& explained, PathPatterns& background, Worker& worker)
      : explained_(explained), background_(background), worker_(worker) {}

  // Adds the leaf at the end of the path, which has that many slots.
  void add_leaf(size_t slots, double value);
  // Adds a slot's sum for each row to `totals`, and clears it.
  void take(size_t slot, double* totals);

 private:
  // Two slots of one row.
  typedef double Pair __attribute__((vector_size(16)));

  bool prefers_table() const;
  void make_table();
  void add_from_table();
  template <size_t Pairs>
  void add_expanded(const Pair* table);
  void add_by_matching();
  template <size_t Planes>
  void match_rows();
  // Element b is the unit times a! b! / (a + b + 1)!, for each b up to the number of slots.
  const double* orderings(size_t a);

  PathPatterns &explained_, &background_;
  Worker& worker_;
  size_t slots_ = 0;
  double scale_ = 0;  // turns a whole number of units into a share of the leaf's value
  // The odd number of cache lines keeps the slots from evicting each other.
  const size_t height_ = (divide_up(explained_.rows, 4) | 1) * 4;
  std::vector<Pair> sums_;  // by pair of slots, and then by row
  std::vector<std::vector<double>> orderings_;
  Buffer<u32> counts_, matched_rows_;
  Buffer<Pair> table_, expanded_, gains_;
  Buffer<u64> passing_, matches_;
};

}  // namespace vectorforge
