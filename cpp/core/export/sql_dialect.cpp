#include "sql_dialect.hpp"

#include "../support/text.hpp"

#include <unordered_map>

namespace vectorforge {

namespace {

constexpr size_t kPostgresqlNameBytes = 63;

// Puts the text between quotation marks, and doubles each such mark within it.
std::string enclosed(const std::string& text, char mark, bool doubles_backslashes = false) {
  std::string result(1, mark);
  for (const char c : text)
    result.append(c == mark || (doubles_backslashes && c == '\\') ? 2 : 1, c);
  return result + mark;
}

// SQLite can read a decimal as a neighbouring double. Whole numbers and powers of two are exact.
std::string sqlite_number(double value, const std::string& column) {
  if (std::isinf(value)) return value > 0 ? "9e999" : "-9e999";
  if (std::fabs(value) < (column.empty() ? 1e9 : 64) && value * 16 == std::floor(value * 16))
    return format_number(value) + (value == std::floor(value) ? ".0" : "");
  int exponent;
  i64 whole = static_cast<i64>(std::ldexp(std::frexp(value, &exponent), 53));
  for (exponent -= 53; whole % 2 == 0; whole /= 2) ++exponent;
  std::string text = (column.empty() ? std::to_string(whole)
                                     : "ifnull(" + std::to_string(whole) + "," + column + ")") +
                     "*1.0";
  for (int left = std::abs(exponent); left > 0; left -= 62)
    text += (exponent > 0 ? "*" : "/") + std::to_string(i64{1} << std::min(left, 62));
  return text;
}

}  // namespace

SqlDialect::SqlDialect(const std::string& name) {
  if (name == "duckdb") {
    engine = duckdb, title = "DuckDB", most_columns = 10'000;
  } else if (name == "sqlite") {
    engine = sqlite, title = "SQLite", most_columns = 2000, fence = " LIMIT -1 OFFSET 0";
  } else if (name == "postgresql") {
    engine = postgresql, title = "PostgreSQL", most_columns = 1600, fence = " OFFSET 0";
  } else {
    throw InputError("dialect must be one of \"duckdb\", \"sqlite\", \"postgresql\", but got " +
                     quoted(name));
  }
}

std::string SqlDialect::number(double value, const std::string& column) const {
  const std::string type = engine == postgresql ? "float8" : "DOUBLE";
  if (std::isnan(value)) return engine == sqlite ? "NULL" : "NULL::" + type;
  if (engine == sqlite) return "(" + sqlite_number(value + 0.0, column) + ")";
  if (std::isinf(value)) return (value > 0 ? "'Infinity'::" : "'-Infinity'::") + type;
  std::string digits = format_number(value + 0.0);
  // DuckDB and PostgreSQL would read plain digits as a decimal type, and not as a double.
  if (engine == postgresql) digits += "::" + type;
  if (engine == duckdb && digits.find('e') == std::string::npos) digits += "e0";
  return value < 0 ? "(" + digits + ")" : digits;
}

std::string SqlDialect::text(const std::string& value) const {
  // A backslash in a plain PostgreSQL string depends on a setting. In an E string it does not.
  if (engine == postgresql && value.find('\\') != std::string::npos)
    return "E" + enclosed(value, '\'', true);
  return enclosed(value, '\'');
}

std::string SqlDialect::identifier(const std::string& name) { return enclosed(name, '"'); }

void SqlDialect::check_names(const Texts& inputs, const Texts& outputs) const {
  std::unordered_map<std::string, const std::string*> seen;
  for (const Texts* names : {&inputs, &outputs}) {
    for (const std::string& name : *names) {
      std::string key = engine == postgresql ? name.substr(0, kPostgresqlNameBytes) : name;
      for (char& c : key)
        c = engine != postgresql && c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c;
      const auto [other, is_new] = seen.emplace(key, &name);
      if (is_new) continue;
      if (*other->second == name)
        throw InputError("column " + quoted(name) +
                         " has the name of an output; rename it, and fit again");
      throw InputError(title + " would take the columns " + quoted(*other->second) + " and " +
                       quoted(name) + " for one, " +
                       (engine == postgresql ? "since it keeps only 63 bytes of a name"
                                             : "since it ignores case") +
                       "; rename a column or a class, and fit again");
    }
  }
}

void SqlDialect::check_limit(size_t count, size_t limit, const std::string& what) const {
  if (count <= limit) return;
  throw InputError("the query would need more than the limit of " + std::to_string(limit) + " " +
                   what + " for " + title + "; fit a smaller model, or export it to C or ONNX");
}

}  // namespace vectorforge
