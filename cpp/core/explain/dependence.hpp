// Partial dependence (Friedman 2001).
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// The mean prediction over a table's rows, when one or two columns are set to each point of a grid.
// Classifiers give probabilities, and an offset is taken to be 0. It takes the arguments
// `columns` (names, or positions from 0) and `points`. The arrays have an element for each point,
// and the last column changes fastest:
//
//   feature, kind     for each of the columns, its position and its kind
//   grid0, grid1      their values: numbers, seconds, or the labels of categories
//   name              for each of the columns and then each output, its name in a table
//   output            for each output, its short name, such as a class
//   mean              the means of each output, one output after another
Record partial_dependence(const Model& model, Table table, const Record& arguments,
                          const Runtime& runtime);

}  // namespace vectorforge
