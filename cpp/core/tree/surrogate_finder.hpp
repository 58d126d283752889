// Finding a split's surrogates, by rpart's rules.
#pragma once

#include "splitter.hpp"

#include <deque>

namespace vectorforge {

// Each worker has one. It owns the surrogates of the nodes that it has served, until `clear`.
class SurrogateFinder {
 public:
  using Children = std::pair<IndexView, IndexView>;

  // Gives surrogates to a node whose rows have just been partitioned, and moves the rows that lack
  // its feature to the sides that those choose. The node gets none if such rows do clearly better
  // all on one side, since a missing value then says something about y.
  void add(const BuildContext& context, const IndexView& view, Worker& worker, Splitter& splitter,
           Node& node, Children& children);

  void clear() { kept_.clear(); }

 private:
  // A row's weight is positive if it goes left, negative if right, and 0 if it lacks the feature.
  struct Sides {
    std::vector<i64> weights;
    i64 left = 0, right = 0;
    size_t present = 0;  // rows
  };

  Surrogates find(const BuildContext& context, Span<const u32> rows, u32 primary, Worker& worker);
  // These two return the weight that the surrogate sends the right way.
  i64 cut_numbers(const BuildContext& context, Span<const u32> rows, const u64* sorted,
                  Surrogate& surrogate) const;
  i64 divide_categories(const u64* sorted, Surrogate& surrogate) const;
  bool reroute(const BuildContext& context, const IndexView& view, const Surrogates& surrogates,
               Splitter& splitter, Node& node, Children& children);

  Sides sides_;
  Arena arena_;
  std::deque<Surrogates> kept_;
};

}  // namespace vectorforge
