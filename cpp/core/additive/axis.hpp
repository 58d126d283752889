// How an additive model divides one feature's values into cells.
#pragma once

#include "../boosting/booster.hpp"

namespace vectorforge {

// Cell 0 is for missing values. The other cells of a number are intervals, ascending. Of
// categories, cell 1 is for the rare and the unseen ones, and each later cell has one.
struct Axis {
  static constexpr size_t kMissingCell = 0, kOtherCell = 1;

  // The cells are the bins of `data`, or its categories.
  Axis(const BoostingData& data, u32 index);
  // The same feature in at most about so many cells, for a pair.
  Axis(const Axis& fine, size_t most_cells);

  size_t size() const { return rows.size(); }
  // Whether at least two cells have rows.
  bool varies() const;

  u32 feature;
  bool is_categorical, has_many_categories;
  Numbers thresholds;             // of numbers: the upper end of each cell from 1 on, but the last
  std::vector<u32> levels;        // of categories: the code of each cell from 2 on
  Numbers rows;                   // of positive weight, in each cell
  std::vector<u16> cell_of;       // by row
  std::vector<u16> cell_of_fine;  // for a pair's axis, by cell of the feature's own
};

// A function of one feature, or of two. A pair's cells run through the second axis first.
struct TermShape {
  explicit TermShape(const Axis& only) : first(&only) {}
  TermShape(const Axis& one, const Axis& other);

  size_t width() const { return second ? second->size() : 1; }
  size_t size() const { return first->size() * width(); }
  const u16* cell_of() const { return (second ? pair_cells : first->cell_of).data(); }

  const Axis *first, *second = nullptr;
  std::vector<u16> pair_cells;  // by row
};

}  // namespace vectorforge
