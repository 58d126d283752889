// Dealing the rows of a ranking's long queries into shorter lists of the same kind.
#pragma once

#include "../data/labels.hpp"

namespace vectorforge {

// If one query has nearly all of the rows, makes up to ten groups of it, so that some can be held
// out.
void divide_dominant_query(Labels& labels);

// NDCG looks at ten rows of a query, so a few long queries give a noisy measure and little to learn
// from. This sets `labels.lists` to parts of them, which are still held out a whole query at a
// time.
void divide_long_queries(Labels& labels);

}  // namespace vectorforge
