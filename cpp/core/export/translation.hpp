// Any model file as a Program.
#pragma once

#include "program.hpp"

#include <string_view>

namespace vectorforge {

// Refuses by name a model, or a step of a pipeline, that has no export.
void translate(std::string_view model_file, Program& program);

}  // namespace vectorforge
