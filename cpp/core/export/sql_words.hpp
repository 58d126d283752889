// Finding a model's phrases in a column of text, in SQL.
#pragma once

#include "program.hpp"
#include "sql_stages.hpp"

namespace vectorforge {

// The results of a `phrases` step on the column, whose cells' text is `cell`.
//
// The text is made plain once. A result with few phrases searches it for each. For the others, it
// is cut into everything that could be a phrase, and those candidates are looked up, also once.
std::vector<SqlTerm> phrase_sums(const Step& step, const std::string& column, SqlTerm cell,
                                 const SqlDialect& dialect, SqlStages& stages);

}  // namespace vectorforge
