// A model file's parameters, as the arguments of the model's constructor.
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// Has an array for each `name`. The `form` of the same position says what a host makes of it:
//
//   value     one number or word, or None if the array is empty
//   flag      true or false
//   list      a list of numbers
//   by_class  a mapping from labels. "<name>.keys" has each number's class, as a position
//   by_pair   a matrix with a row and a column for each class, row by row, with the same keys
//   groups    lists of columns. The array has their names, or positions if they have no names, and
//             "<name>.keys" has the number of each one's group
Record constructor_arguments(const Model& model);

// What automatic boosting chose, as one number under each name. It is empty for any other fit.
Record chosen_parameters(const Model& model);

}  // namespace vectorforge
