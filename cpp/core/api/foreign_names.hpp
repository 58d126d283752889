// What other libraries call our arguments. They are never accepted, but an error names ours.
#pragma once

#include "../support/record.hpp"

namespace vectorforge {

// The message for an argument `name` that `callee` does not take. `known` are the arguments that it
// does take, and `others` those of the model's constructor or its `fit`, whichever it is not.
std::string unknown_argument(const std::string& callee, const std::string& name, const Texts& known,
                             const Texts& others);

}  // namespace vectorforge
