// The SQL that reads a column whose training text had a format, such as "$1,234.5" or "DD/MM/YYYY".
//
// It takes such text, and also a column that has been converted to numbers or dates. Any other cell
// stops the query with an error that names the column. SQLite has no regular expressions, so the
// text is taken apart in stages, with functions that all three engines have.
#pragma once

#include "sql_reals.hpp"
#include "sql_stages.hpp"

namespace vectorforge {

// A double, or NULL for a missing value. Times are in seconds.
SqlTerm read_formatted_column(const Feature& input, RealIs real, const SqlDialect& dialect,
                              SqlStages& stages);

}  // namespace vectorforge
