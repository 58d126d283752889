// Refusing a y that is an id, before a fit spends minutes or all memory on its classes.
#pragma once

#include "../data/labels.hpp"

namespace vectorforge {

// Throws if a column of y has many classes and very few rows of each. A model that
// `scores_each_class`, as a booster does, keeps a number for each row and class, and so needs more.
void refuse_ids(const Labels& labels, size_t rows, bool scores_each_class);

}  // namespace vectorforge
