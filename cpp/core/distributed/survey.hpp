// What a fit must know of a whole table, found one partition at a time.
#pragma once

#include "../data/labels.hpp"
#include "../data/schema.hpp"

namespace vectorforge {

// The schema of one partition. What plain text holds depends on the other partitions too, so its
// feature may still be Kind::text, with the distinct cells as its levels. Of many numbers or dates
// those are only a sample, and the schema's `omitted_labels` counts the rest.
Schema survey_schema(Table& partition);

// Decides the features that are still text, once all partitions are merged.
Schema resolve_schema(Schema merged, const Host& host);

// The schema of two partitions taken together.
Schema merge_schemas(Schema a, const Schema& b);

// A feature for a partition's groups and one for its times, if it has them. Merging these schemas
// refuses partitions whose groups or times cannot be compared, such as dates and numbers.
Schema survey_groups_and_times(const std::vector<LabelColumn>& labels);

// A few rows that stand for a partition's y and weights. They include every class, and the extremes
// of y and of each class's weights, so a fit's input checks give the same result on them as on all
// rows.
struct Representatives {
  std::vector<u32> rows;
  Numbers counts;  // a class's count of positive-weight rows at its first row, and else 0
};

// Checks y and the weights, and reads the parameter `mode`.
Representatives find_representatives(Examples partition, const Record& parameters);

// The feature of a column of text that holds each of the cells `repeats` times.
Feature learn_cells(const std::string& name, Texts cells, const Host& host, size_t repeats = 1);

}  // namespace vectorforge
