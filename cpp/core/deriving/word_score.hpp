// A score for each cell of text: a ridge regression of y on the phrases that it has.
#pragma once

#include "corpus.hpp"
#include "study.hpp"

namespace vectorforge {

// A feature for each output whose held-out scores do better than chance.
std::vector<LearnedFeature> word_scores(const Corpus& corpus, u32 column, const Study& study,
                                        Worker& worker);

}  // namespace vectorforge
