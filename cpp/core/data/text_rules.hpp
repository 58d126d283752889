// What a fit makes of a column of plain text. docs/tables.md gives the rules to users.
#pragma once

#include "formats.hpp"

namespace vectorforge {

// What the cells of a column all are, apart from missing markers. Formatted values count as labels.
enum class Content { numbers, booleans, times, durations, labels };
Content content_of(const Texts& cells);

// Decides what a column of Kind::text holds, and makes it read as that. It returns the format
// of its numbers or dates, and throws if they cannot be read safely. `subject` is the column's name
// in messages.
std::string interpret_text(Column& column, size_t rows, const std::string& subject);

// Whether labels are whole numbers with no sign of being codes, such as a leading zero. They are
// trimmed, sorted and distinct, and none is empty.
bool may_be_quantities(const Texts& labels);

// Makes a column of Kind::text a column of categories, with its labels trimmed.
void take_as_categories(Column& column);

// Throws if many labels nearly all look like numbers or dates. `labels` are trimmed and
// distinct.
void refuse_formatted_values(const Texts& labels, const std::string& subject);

// Makes a column of text or categories read as numbers, times or durations, with missing markers
// as missing. If a cell is no such value, it returns the cell's row and leaves the column as it is.
std::optional<size_t> parse_column(Column& column, size_t rows, Kind kind,
                                   const std::string& format = "");

// What parse_column reads each cell as, or NaN.
Numbers read_cells(const Texts& cells, Kind kind, const std::string& format);

}  // namespace vectorforge
