// Choosing the single phrases of a column that say something about y.
#pragma once

#include "../data/labels.hpp"
#include "corpus.hpp"

namespace vectorforge {

// The phrases whose texts differ in y by more than the luckiest of so many would by chance. Each is
// chosen for what it adds to those before it. The order of the rows plays no part.
Texts telling_phrases(const Corpus& corpus, const Labels& labels, Worker& worker);

}  // namespace vectorforge
