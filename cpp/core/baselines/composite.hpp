// The model file of a Pipeline or a ColumnTransformer, which holds the model file of each step.
//
// "steps" has those files end to end. "steps.size" has their lengths, with 0 for an absent step.
#pragma once

#include "../io/container.hpp"

namespace vectorforge {

struct Composite {
  // The "type", any metadata, and a ColumnTransformer's "num_cols" and "cat_cols".
  Record arrays;
  // The file of each step, which is empty if the step is absent.
  std::vector<std::string> steps;
};

// The bytes before and after the steps' files. The host joins them, so nothing is copied twice.
Envelope pack_composite(Record arrays, const std::vector<std::string_view>& steps);

Composite unpack_composite(std::string_view bytes);

}  // namespace vectorforge
