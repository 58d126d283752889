// The arithmetic on which the databases differ.
#pragma once

#include "program.hpp"
#include "sql_dialect.hpp"

namespace vectorforge {

// A step that `may_leave_range`, for PostgreSQL, which raises an error for an overflow, an
// underflow or a division by zero. Here an underflow gives 0, and the others give NULL. The
// arguments are repeated, so they should be names.
std::string guarded_arithmetic(Op op, const std::string& a, const std::string& b,
                               const SqlDialect& dialect);

// A `function` step.
std::string function_call(const std::string& name, const std::string& a, const SqlDialect& dialect);

}  // namespace vectorforge
