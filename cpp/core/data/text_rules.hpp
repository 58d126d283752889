// What a fit makes of a column of plain text. docs/tables.md gives the rules to users.
#pragma once

#include "table.hpp"

namespace vectorforge {

// With more distinct labels than this, a column that looks like numbers is not taken for
// categories.
inline constexpr size_t kFewLabels = 32;

// This many different whole numbers can be taken for codes, whatever their values.
inline constexpr size_t kFewCodes = 10;

// What the cells of a column all are, apart from missing markers.
enum class Content { numbers, booleans, times, durations, labels };
Content content_of(const Texts& cells);

// Decides what a column of Kind::text holds, and makes it read as that. It throws for numbers or
// dates in a spelling that cannot be read safely. `subject` is the column's name in messages.
void interpret_text(Column& column, size_t rows, const std::string& subject);

// Whether labels are whole numbers with no sign of being codes, such as a leading zero. They are
// trimmed and distinct, and none is empty.
bool may_be_quantities(const Texts& labels);

// Makes a column of Kind::text a column of categories, with its labels trimmed.
void take_as_categories(Column& column);

// Throws if many labels are nearly all formatted numbers or dates. `labels` are trimmed and
// distinct.
void refuse_formatted_values(const Texts& labels, const std::string& subject);

// Makes a column of text or categories read as numbers, times or durations, with missing markers
// as missing. If a cell is no such value, it returns the cell's row and leaves the column as it is.
std::optional<size_t> parse_column(Column& column, size_t rows, Kind kind);

}  // namespace vectorforge
