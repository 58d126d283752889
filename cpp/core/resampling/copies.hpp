// The copies in a table, and making each set of them count once. repeats.hpp says what a copy is.
#pragma once

#include "../data/observations.hpp"
#include "../data/training_set.hpp"

namespace vectorforge {

// For each row, the first row that it is a copy of, or else itself. It is empty if there are no
// copies that matter. Rows of weight zero have none.
std::vector<u32> find_copies(const Table& table, const Schema& schema, const Labels& labels,
                             const Runtime& runtime);

// Adds each weight to that of its first row, in row order, and leaves zero in its place. Returns
// how many weights have moved.
size_t move_weights_to_firsts(const std::vector<u32>& firsts, Numbers& weights);

// Moves the weight of each copy to its first row, so that the fit is that of the distinct rows
// with weights. The labels keep `copy_of`.
void merge_copies(std::vector<u32> copy_of, Labels& labels);

// Gives each copy the group and the time of its first row, so that they are held out together.
void place_copies_with_firsts(Labels& labels);

// A single tree keeps its copies, so that its nodes count the user's rows. This says how its test
// of many categories is to count them, or is null if each row is one observation. Whole weights
// count as repeats here, unless they include class weights.
std::shared_ptr<const Observations> find_observations(const TrainingSet& data,
                                                      const Weights& weights,
                                                      bool has_class_weights, ThreadPool& pool);

}  // namespace vectorforge
