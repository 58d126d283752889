// Bringing some rows of each partition together on one worker, with their text and their labels.
#pragma once

#include "../data/labels.hpp"

namespace vectorforge {

// The labels that follow y when a row travels as numbers, in this order, if the fit has them.
inline constexpr std::pair<Role, Numbers Labels::*> kOtherLabels[] = {
    {Role::weight, &Labels::weights},
    {Role::offset, &Labels::offsets},
    {Role::group, &Labels::groups},
    {Role::time, &Labels::times}};

// Some rows of one partition, one after another.
struct RowBundle {
  Numbers numbers;  // a row's position in the table, its cells, its y and its other labels
  Texts texts;      // its cells of free text
};

// The partition is bound to the schema, and starts at `first_row` of the table.
RowBundle bundle_rows(const Table& partition, const Schema& schema, const Labels& labels,
                      const std::vector<u32>& rows, size_t first_row);

// The rows of all bundles. They read as they would in the whole table, once that is bound.
struct GatheredRows {
  // `like` has the same roles as the labels that were bundled.
  GatheredRows(std::vector<RowBundle> bundles, const Schema& schema, const Labels& like);

  Numbers positions;
  Table table;
  Column targets;  // as Target::at gives them
  std::vector<LabelColumn> other_labels;
};

}  // namespace vectorforge
