// The sets of splits that the search for an optimal tree branches on.
#pragma once

#include "planned_split.hpp"
#include "sorted_rows.hpp"

namespace vectorforge {

// The splits of one column that agree on the side of some rows, and leave the others open.
//
// A column's distinct values are its *groups*. For numbers, the groups before `low` are on the left
// and those from `high` on are on the right, except that the missing values have a side of their
// own. For categories, the first `low` groups are decided, and `left_groups` has a bit for each of
// those on the left.
struct Region {
  u32 column, low, high, left_groups;
  bool missing_left;
  // The least losses of subtrees on the decided rows alone. More rows never lower such a loss, so
  // their sum bounds every split of the region.
  double left_loss = 0, right_loss = 0;

  double bound() const { return left_loss + right_loss; }
};

// A region is halved by deciding more of its rows: the numbers up to its middle, or one category.
// That takes the losses of two subsets, a larger left side and a larger right one.
class Regions {
 public:
  explicit Regions(const SortedRows& rows);

  // Together they hold every split.
  std::vector<Region> roots() const;

  // Marks those two subsets of region k with bits 2k and 2k + 1.
  void mark_halves(Span<const Region> regions, std::vector<u32>& members) const;

  // A split of a region, which says for every group where it goes.
  struct Whole {
    Region region;
    size_t smaller_side;  // in rows
  };
  // Appends the halves that hold any splits to `open`, and the splits that are now fully decided to
  // `whole`.
  void halve(const Region& region, double left_loss, double right_loss, std::vector<Region>& open,
             std::vector<Whole>& whole) const;

  // Marks the sides of split k with bits 2k and 2k + 1.
  void mark_sides(Span<const Whole> splits, std::vector<u32>& members) const;
  PlannedSplit planned(const Region& whole) const;

 private:
  // A range of a column's items.
  struct Group {
    u32 begin, end;
  };

  bool is_categorical(const Region& region) const {
    return rows_.columns()[region.column].is_categorical;
  }
  const Group* groups(size_t column) const { return groups_.data() + first_groups_[column]; }
  u32 missing_rows(size_t column) const;
  void flip(size_t column, u32 begin, u32 end, u32 bits, std::vector<u32>& members) const;
  void mark_cuts(Span<const Region> regions, std::vector<u32>& members) const;
  void mark_categories(const Region& region, size_t k, std::vector<u32>& members) const;

  const SortedRows& rows_;
  std::vector<Group> groups_;
  std::vector<size_t> first_groups_;
};

}  // namespace vectorforge
