// Reading a column of numbers or dates that were formatted for people, as "$1,018.50" and
// "15.05.2008" are.
//
// One such cell may have two readings, so a fit looks for the one format that fits all of them. A
// format is known by its name, such as "$1,234.5" or "DD.MM.YYYY", which the schema keeps and
// shows. The empty name stands for plain numbers and ISO 8601.
#pragma once

#include "table.hpp"

namespace vectorforge {

// With more distinct labels than this, a column that looks like numbers is not taken for
// categories.
inline constexpr size_t kFewLabels = 32;

// This many different whole numbers can be taken for codes, whatever their values.
inline constexpr size_t kFewCodes = 10;

// The ways to read all cells of a column, apart from its missing markers.
struct Readings {
  Kind kind = Kind::number;  // or Kind::time
  Texts formats;             // those that fit every cell
  // Says why the cells have no single reading, if they have two or they contradict each other.
  std::string doubt;
  // With no more labels than this, the cells may be meant as categories, as "4 door" is.
  size_t most_categories = 0;
};

// A column of plain numbers or ISO 8601 has no readings, and nor has one of other labels.
Readings readings_of(const Texts& cells);

// The one reading of the cells, or nothing if they are better left as they are. It throws if they
// are numbers or dates that cannot be read safely. `subject` is the column's name in messages.
std::optional<Readings> settle_format(const Texts& cells, const std::string& subject);

// The format of cells that must be numbers, however few they are. It throws if that is in doubt,
// and is empty if they are plain numbers or none.
std::string format_of_numbers(const Texts& cells, const std::string& subject);

// The value of each cell, or NaN if it has none in that format.
Numbers read_formatted(const Texts& cells, Kind kind, const std::string& format);

// Whether a fit could give this format to a column of that kind.
bool is_valid_format(const std::string& format, Kind kind);

// The positions of a few cells that can stand for all in the rules for text, even when cells from
// elsewhere are added. They are over kFewLabels of them, one of each shape, and the extremes. It
// gives nothing unless the cells are numbers or dates.
std::optional<std::vector<size_t>> telling_cells(const Texts& cells);

}  // namespace vectorforge
