// A Program as one SELECT.
#pragma once

#include "program.hpp"

namespace vectorforge {

// `table` is a name, or a schema's and then a table's.
std::string write_sql(const Program& program, const Texts& table, const std::string& dialect);

}  // namespace vectorforge
