// The SQL that reads one column of the table `t`. The query is written without knowing the column's
// type, so each expression must be valid for every type that could hold such values.
#pragma once

#include "sql_dialect.hpp"
#include "sql_reals.hpp"

namespace vectorforge {

class SqlCells {
 public:
  SqlCells(const SqlDialect& dialect, const std::string& name);

  // Doubles, with NULL for any missing value. Times and durations are in seconds.
  std::string number(RealIs real) const;
  std::string seconds(Kind kind) const;

  // The cell's text, which is empty if it is missing. It is NULL for a real number of SQLite, whose
  // text has too few digits.
  std::string label_text() const;
  // The value that a label stands for, or NULL if it is not of that kind. The last three are whole
  // microseconds. The clock is the time as it is shown, and only a time with a zone has an instant.
  std::string label_number() const;
  std::string label_clock() const;
  std::string label_instant() const;
  std::string label_duration() const;

  // The cell's text, which is ISO 8601 if the column holds dates or times, and empty if it is
  // missing.
  std::string time_text() const;
  // Whether the cell is a number, and not text.
  std::string has_number_type() const;

  // Text without the space around it, and text that compares byte by byte.
  std::string trimmed(const std::string& text) const;
  std::string exact(const std::string& text) const;

  std::string is_sqlite_number() const;
  // An expression that stops the query with an error: the column's name, and then the complaint.
  std::string failure(const std::string& complaint) const;

  // These two are not for SQLite, which has neither type. The text is "true", "false" or NULL.
  std::string has_time_type() const;
  std::string label_boolean() const;

 private:
  std::string exact_seconds(Kind kind) const;
  // The pattern with the column for each @, and its text for each #.
  std::string filled(const std::string& pattern) const;
  // A clause that fails if a setting of PostgreSQL cuts the digits of the column's text.
  std::string when_floats_are_rounded() const;

  const SqlDialect& dialect_;
  const std::string name_, column_;
};

}  // namespace vectorforge
