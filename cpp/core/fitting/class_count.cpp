#include "class_count.hpp"

#include "../support/text.hpp"

namespace vectorforge {

namespace {

// More than `classes` classes need this many rows each on average.
struct Density {
  size_t classes, rows_each;
};

constexpr Density kForAnyModel{100, 2}, kForScores{1000, 20};

}  // namespace

void refuse_ids(const Labels& labels, size_t rows, bool scores_each_class) {
  for (const Target& target : labels.targets) {
    const size_t count = target.classes.size();
    const Density least =
        scores_each_class && count > kForScores.classes ? kForScores : kForAnyModel;
    if (count <= least.classes || rows >= least.rows_each * count) continue;
    throw InputError("y has " + std::to_string(count) + " classes in " +
                     counted(rows, "row", "rows") + ", so it looks like an id; over " +
                     std::to_string(least.classes) + " classes need " +
                     std::to_string(least.rows_each) +
                     " rows each on average. Check that y is the column to predict, or merge " +
                     "its rare classes");
  }
}

}  // namespace vectorforge
