#include "sql_cells.hpp"

#include "../support/text.hpp"
#include "formulas.hpp"

#include <cstdio>

namespace vectorforge {

namespace {

// Numbers that no cast can fail on, as a regular expression.
const std::string kNumber =
    "'^[-+]?([0-9]{1,60}([.][0-9]{0,60})?|[.][0-9]{1,60}|"
    "[1-9]([.][0-9]{1,20})?[eE][-+]?([012]?[0-9]{1,2}|30[0-7])|Infinity|[iI]nf)$'";
// Text such as 007, or a long id, is a code. It does not stand for a number.
const std::string kCode = "'^[-+]?(0[0-9]+|[0-9]{16,})$'";

// ISO 8601 text, without and with a zone.
const std::string kClock = "'^ *[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9:.]+)? *$'";
const std::string kInstant = "'^ *[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9:.]+(Z|[-+][0-9:]+) *$'";

const std::string kZonedMidnight =
    "'^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T]00:00(:00([.]0+)?)?[-+][0-9:]+ *$'";

// The date functions of SQLite round to milliseconds, so the fraction of a second is read apart.
const std::string kSqliteFraction =
    "CASE substr(@, 20, 1) WHEN '.' THEN CAST(substr(@, 20) AS REAL) ELSE 0.0 END";
const std::string kSqliteZone =
    "CASE substr(@, 20, 1) WHEN '.' THEN ltrim(substr(@, 21), '0123456789') ELSE substr(@, 20) END";
const std::string kSqliteMicroseconds =
    " * 1000000 + CAST(round(" + kSqliteFraction + " * 1e6) AS INTEGER)";

// In PostgreSQL, the type of COALESCE(@, NULL) is that of the column, or the base type of its
// domain. Its JSON has ISO 8601 times, whatever the DateStyle.
std::string postgresql_microseconds(const std::string& type) {
  return "(EXTRACT(EPOCH FROM (to_jsonb(ARRAY[@]) ->> 0)::" + type + ") * 1000000)::bigint";
}

}  // namespace

SqlCells::SqlCells(const SqlDialect& dialect, const std::string& name)
    : dialect_(dialect), name_(name), column_("t." + dialect.identifier(name)) {}

std::string SqlCells::filled(const std::string& pattern) const {
  std::string text;
  for (const char c : pattern) {
    if (c == '@') {
      text += column_;
    } else if (c == '#') {
      text += exact("CAST(" + column_ + " AS TEXT)");
    } else {
      text += c;
    }
  }
  return text;
}

std::string SqlCells::exact(const std::string& text) const {
  return "(" + text +
         (dialect_.engine == SqlDialect::sqlite ? " COLLATE BINARY)" : " COLLATE \"C\")");
}

std::string SqlCells::trimmed(const std::string& text) const {
  Texts spaces;
  for (const u32 point : space_code_points()) {
    char escape[16];
    std::snprintf(escape, sizeof escape, "\\u%04x", point);
    spaces.push_back(dialect_.engine == SqlDialect::postgresql ? escape : std::to_string(point));
  }
  if (dialect_.engine == SqlDialect::sqlite)
    return "trim(" + text + ", char(" + join(spaces, ", ") + "))";
  if (dialect_.engine == SqlDialect::duckdb)
    return "trim(" + text + ", chr(" + join(spaces, ") || chr(") + "))";
  // Unlike a string, a regular expression may name characters that the server's encoding lacks.
  const std::string run = "[" + join(spaces, "") + "]+";
  return "regexp_replace(" + text + ", " + dialect_.text("^" + run + "|" + run + "$") +
         ", '', 'g')";
}

std::string SqlCells::is_sqlite_number() const {
  return filled("typeof(@) IN ('real', 'integer')");
}

std::string SqlCells::failure(const std::string& complaint) const {
  const std::string message = dialect_.text("column " + quoted(name_) + " " + complaint);
  if (dialect_.engine == SqlDialect::duckdb) return "error(" + message + ")";
  // The others have no function for this, but they quote a number or a JSON path that is invalid.
  // PostgreSQL would evaluate a plain constant as it plans the query, but it leaves concat for
  // later.
  if (dialect_.engine == SqlDialect::postgresql) return "concat(" + message + ")::float8";
  return "json_extract('{}', " + message + ")";
}

std::string SqlCells::when_floats_are_rounded() const {
  return filled(
             "WHEN current_setting('extra_float_digits')::int < 1 AND "
             "pg_typeof(COALESCE(@, NULL)) IN ('real', 'float8') THEN ") +
         failure("would be rounded; SET extra_float_digits = 1");
}

std::string SqlCells::number(RealIs real) const {
  const std::string refusal = failure("must hold numbers");
  // A cell of SQLite may hold any type, and a cast never fails.
  if (dialect_.engine == SqlDialect::sqlite) {
    return filled("CASE WHEN typeof(@) IN ('real', 'integer', 'null') THEN CAST(@ AS REAL) ELSE ") +
           refusal + " END";
  }
  if (dialect_.engine == SqlDialect::duckdb) {
    return filled(
               "CASE WHEN @ IS NULL THEN NULL WHEN TRY_CAST(@ AS DOUBLE) IS NOT NULL THEN "
               "NULLIF(TRY_CAST(@ AS DOUBLE), 'NaN'::DOUBLE) WHEN trim(#) <> '' THEN ") +
           refusal + " END";
  }
  std::string reals = filled(real == RealIs::decimal ? "#::float8" : "#::real::float8");
  if (real == RealIs::unknown) {
    reals = filled("CASE WHEN #::real::float8 = #::float8 THEN #::float8 ELSE ") +
            failure(
                "is a real, which drivers read in two ways; cast it to numeric if the fit saw 0.1, "
                "or to float8 if it saw 0.10000000149") +
            " END";
  }
  // A boolean has no cast to a double, so every type goes by way of its text.
  return filled(
             "CASE COALESCE(#, '') WHEN 'true' THEN 1 WHEN 'false' THEN 0 WHEN 'NaN' THEN NULL "
             "WHEN '' THEN NULL ELSE CASE ") +
         when_floats_are_rounded() +
         filled(
             " WHEN pg_typeof(@) IN ('float8', 'int4', 'int8', 'int2', 'numeric') THEN #::float8 "
             "WHEN pg_typeof(COALESCE(@, NULL)) = 'real'::regtype THEN ") +
         reals + filled(" WHEN btrim(#) ~ " + kNumber + " THEN #::float8 ELSE ") + refusal +
         " END END";
}

// In a column of dates, a midnight with a zone is its date. A zoned type is on the session's clock.
std::string SqlCells::seconds(Kind kind) const {
  if (kind != Kind::date) return exact_seconds(kind);
  std::string when;
  if (dialect_.engine == SqlDialect::duckdb) {
    when = "typeof(@) <> 'DATE' AND regexp_matches(ltrim(#), " + kZonedMidnight +
           ") THEN epoch(TRY_CAST(substr(ltrim(#), 1, 10) AS DATE))";
  } else if (dialect_.engine == SqlDialect::postgresql) {
    const std::string text = "ltrim(to_jsonb(ARRAY[@]) ->> 0)";
    when = "pg_typeof(COALESCE(@, NULL)) <> 'date'::regtype AND " + exact(text) + " ~ " +
           kZonedMidnight + " THEN EXTRACT(EPOCH FROM substr(" + text +
           ", 1, 10)::timestamp)::float8";
  } else {
    when =
        "@ LIKE '____-__-___00:00%' AND ltrim(substr(@, 17), ':.0 ') GLOB '[+-]*' AND "
        "strftime('%s', "
        "substr(@, 1, 10)) NOTNULL THEN strftime('%s', substr(@, 1, 10)) + 0.0";
  }
  return filled("CASE WHEN " + when + " ELSE ") + exact_seconds(kind) + " END";
}

// A time is its whole seconds plus its fraction, which rounds as it does in the hosts.
std::string SqlCells::exact_seconds(Kind kind) const {
  const std::string otherwise =
      filled("WHEN trim(#) <> '' THEN ") + failure("must hold dates, times or ISO 8601 text");
  if (dialect_.engine == SqlDialect::duckdb) {
    const std::string instant = " THEN epoch_us(TRY_CAST(@ AS TIMESTAMPTZ)) ",
                      clock = " THEN epoch_us(TRY_CAST(@ AS TIMESTAMP)) ";
    const std::string total =
        is_temporal(kind) ? "CASE WHEN typeof(@) = 'TIMESTAMP WITH TIME ZONE'" + instant +
                                "WHEN typeof(@) = 'DATE' OR typeof(@) LIKE 'TIMESTAMP%'" + clock +
                                "WHEN regexp_matches(#, " + kInstant + ")" + instant +
                                "WHEN regexp_matches(#, " + kClock + ")" + clock + "END"
                          : "epoch_us(@)";
    const std::string part = "((" + total + " % 1000000 + 1000000) % 1000000)",
                      finite = "((" + total + " - " + part + ") // 1000000 + " + part + " / 1e6)";
    if (!is_temporal(kind)) return filled(finite);
    return filled("COALESCE(" + finite + ", CASE WHEN # LIKE '%infinity' THEN #::DOUBLE ") +
           otherwise + " END)";
  }
  if (dialect_.engine == SqlDialect::postgresql) {
    const auto from = [&](const std::string& value) {
      const std::string seconds = "EXTRACT(EPOCH FROM " + value + ")",
                        whole = "floor(" + seconds + ")";
      return filled("CASE WHEN abs(" + seconds + ") = 'Infinity' THEN " + seconds +
                    "::float8 ELSE " + whole + "::float8 + (" + seconds + " - " + whole +
                    ")::float8 END");
    };
    if (!is_temporal(kind)) return from("@");
    const std::string type = "pg_typeof(COALESCE(@, NULL))";
    return filled("CASE WHEN " + type + " IN ('date', 'timestamp') OR " + type +
                  " <> 'timestamptz'::regtype AND # ~ " + kClock + " THEN ") +
           from("@::timestamp") +
           filled(" WHEN " + type + " = 'timestamptz'::regtype OR # ~ " + kInstant + " THEN ") +
           from("@::timestamptz") + " " + otherwise + " END";
  }
  if (!is_temporal(kind)) return number(RealIs::unknown);
  return filled(
             "CASE WHEN @ IS NULL OR trim(@) = '' THEN NULL ELSE COALESCE(CASE WHEN @ LIKE "
             "'____-__-__%' THEN "
             "strftime('%s', substr(@, 1, 19) || " +
             kSqliteZone + ") + " + kSqliteFraction + " END, ") +
         failure("must hold ISO 8601 text") + ") END";
}

std::string SqlCells::label_text() const {
  if (dialect_.engine == SqlDialect::sqlite)
    return filled("CASE WHEN typeof(@) <> 'real' THEN COALESCE(#, '') END");
  if (dialect_.engine == SqlDialect::duckdb)
    return filled(
        "CASE WHEN typeof(@) IN ('FLOAT', 'DOUBLE') AND # IN ('nan', '-nan') THEN '' "
        "ELSE COALESCE(#, '') END");
  // A driver gives a char(n) with its padding, which concat keeps and a cast does not.
  return filled(
      "CASE WHEN pg_typeof(COALESCE(@, NULL)) IN ('real', 'float8', 'numeric') AND # = 'NaN' "
      "THEN '' WHEN pg_typeof(COALESCE(@, NULL)) = 'bpchar'::regtype THEN concat(@) "
      "ELSE COALESCE(#, '') END");
}

std::string SqlCells::time_text() const {
  if (dialect_.engine != SqlDialect::postgresql) return filled("COALESCE(#, '')");
  return exact(filled("COALESCE(to_jsonb(ARRAY[@]) ->> 0, '')"));
}

std::string SqlCells::has_number_type() const {
  if (dialect_.engine == SqlDialect::sqlite) return is_sqlite_number();
  if (dialect_.engine == SqlDialect::duckdb)
    return filled("(typeof(@) <> 'VARCHAR' AND typeof(@) NOT LIKE 'ENUM%')");
  return filled(
      "(pg_typeof(COALESCE(@, NULL)) IN ('float8', 'real', 'int8', 'int4', 'int2', 'numeric'))");
}

std::string SqlCells::has_time_type() const {
  return filled(dialect_.engine == SqlDialect::duckdb
                    ? "(typeof(@) = 'DATE' OR typeof(@) LIKE 'TIMESTAMP%')"
                    : "(pg_typeof(COALESCE(@, NULL)) IN ('date', 'timestamp', 'timestamptz'))");
}

std::string SqlCells::label_boolean() const {
  return filled(dialect_.engine == SqlDialect::duckdb
                    ? "CASE WHEN typeof(@) = 'BOOLEAN' THEN # END"
                    : "CASE WHEN pg_typeof(COALESCE(@, NULL)) = 'boolean'::regtype THEN # END");
}

std::string SqlCells::label_number() const {
  if (dialect_.engine == SqlDialect::sqlite) {
    return filled(
        "CASE WHEN typeof(@) = 'real' OR typeof(@) = 'integer' AND length(@) < 16 THEN @ END");
  }
  const std::string booleans = "CASE WHEN # = 'true' THEN 1 WHEN # = 'false' THEN 0 ";
  if (dialect_.engine == SqlDialect::duckdb) {
    return filled(booleans + "WHEN typeof(@) = 'FLOAT' THEN TRY_CAST(# AS FLOAT)::DOUBLE " +
                  "WHEN regexp_matches(#, " + kNumber + ") AND NOT regexp_matches(#, " + kCode +
                  ") THEN TRY_CAST(# AS DOUBLE) END");
  }
  return filled(booleans) + when_floats_are_rounded() +
         filled(" WHEN # ~ " + kNumber + " AND # !~ " + kCode + " THEN #::float8 END");
}

std::string SqlCells::label_clock() const {
  if (dialect_.engine == SqlDialect::sqlite) {
    return filled("CASE WHEN @ LIKE '____-__-__%' THEN strftime('%s', substr(@, 1, 19))" +
                  kSqliteMicroseconds + " END");
  }
  if (dialect_.engine == SqlDialect::duckdb) {
    return filled(
        "epoch_us(TRY_CAST(regexp_extract(#, '^([0-9]{4}-[0-9-]{5}([ T][0-9:.]+)?)"
        "(Z|[-+][0-9:]+)?$', 1) AS TIMESTAMP))");
  }
  return filled(
      "CASE WHEN pg_typeof(COALESCE(@, NULL)) IN ('date', 'timestamp', 'timestamptz') AND "
      "# NOT LIKE '%infinity' THEN " +
      postgresql_microseconds("timestamp") + " END");
}

std::string SqlCells::label_instant() const {
  if (dialect_.engine == SqlDialect::sqlite) {
    return filled("CASE WHEN @ LIKE '____-__-__%' AND " + kSqliteZone +
                  " <> '' THEN strftime('%s', substr(@, 1, 19) || " + kSqliteZone + ")" +
                  kSqliteMicroseconds + " END");
  }
  if (dialect_.engine == SqlDialect::duckdb) {
    return filled(
        "CASE WHEN regexp_matches(#, '^[0-9-]{10}[ T][0-9:.]+(Z|[-+][0-9:]+)$') THEN "
        "epoch_us(TRY_CAST(# AS TIMESTAMPTZ)) END");
  }
  return filled(
      "CASE WHEN pg_typeof(COALESCE(@, NULL)) = 'timestamptz'::regtype AND "
      "# NOT LIKE '%infinity' THEN " +
      postgresql_microseconds("timestamptz") + " END");
}

std::string SqlCells::label_duration() const {
  if (dialect_.engine == SqlDialect::sqlite)
    return "CASE WHEN " + is_sqlite_number() + filled(" THEN round(@ * 1e6) END");
  if (dialect_.engine == SqlDialect::duckdb)
    return filled(
        "CASE WHEN typeof(@) IN ('INTERVAL', 'TIME') THEN epoch_us(TRY_CAST(# AS INTERVAL)) END");
  return filled(
      "CASE WHEN pg_typeof(COALESCE(@, NULL)) IN ('interval', 'time') THEN "
      "EXTRACT(EPOCH FROM #::interval) * 1000000 END");
}

}  // namespace vectorforge
