// A Program as one C99 file. Trees are tables, so the time to compile it grows with their size.
#pragma once

#include "program.hpp"

namespace vectorforge {

// Each name that the file defines starts with `name`.
std::string write_c(const Program& program, const std::string& name);

}  // namespace vectorforge
