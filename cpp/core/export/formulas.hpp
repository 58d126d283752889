// What several kinds of model compute, as steps of a Program.
#pragma once

#include "program.hpp"

namespace vectorforge {

// A column as one step of a pipeline hands it to the next.
struct ExportedColumn {
  std::string name;
  std::optional<size_t> input;  // its position among the program's inputs, if it is one as given
  Value value{};                // otherwise
};
using ExportedColumns = std::vector<ExportedColumn>;

// The value of a column that a model was fitted on as `feature`. That decides an input's kind.
Value read_column(Program& program, const ExportedColumn& column, const Feature& feature);

// The characters that `trimmed` takes from around a label, ascending.
const std::vector<u32>& space_code_points();
// The bytes of a character below 0x10000.
std::string utf8_of(u32 point);

// The number of each label, `other` for any other, and `missing` for none. A label that spells a
// whole number, a boolean or a date is also found as other programs spell that value.
Value look_up(Value label, const Feature& feature,
              std::vector<std::pair<std::string, double>> numbers, double other, double missing);

Value if_above(Value a, Value b, Value then, Value otherwise);

// The core's own exp, to the bit.
Value exponential(Value x);

// Scores as shares that add up to 1.
Values softmax(const Values& scores);

// The position of the first of the largest.
Value likeliest(const Values& shares);

// Adds the outputs of one column of classes. `target` is its name, if y had several.
void add_class_outputs(const Classes& classes, const std::string& target, Value position,
                       const Values& shares, bool may_be_missing = false);

}  // namespace vectorforge
