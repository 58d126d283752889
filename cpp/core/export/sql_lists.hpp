// Constant lists of thousands of elements in SQL. A CASE would try them one by one for each row,
// and a join would let DuckDB change the order of the rows. So each engine has a way of its own.
#pragma once

#include "sql_dialect.hpp"

namespace vectorforge {

// The position of `key` among the texts, from 1, or else NULL. The texts are in the order of their
// bytes. The key may be repeated, so it should be a name.
std::string position_among(const Texts& texts, const std::string& key, const SqlDialect& dialect);

// The number at a position from 1, as an integer, or NULL if the position is. The numbers are
// whole, and have 32 bits.
std::string element_at(const Numbers& numbers, const std::string& position,
                       const SqlDialect& dialect);

// Valid text as a JSON string. With `is_ascii`, other characters below 0x10000 are escaped.
std::string json_string(const std::string& text, bool is_ascii = false);

}  // namespace vectorforge
