#include "sql_lists.hpp"

#include "../data/letters.hpp"
#include "../support/text.hpp"

#include <cstdio>

namespace vectorforge {

std::string json_string(const std::string& text, bool is_ascii) {
  std::string json = "\"";
  for (size_t i = 0; i < text.size();) {
    const char32_t character = next_character(text, i);
    if (character < ' ' || character == '"' || character == '\\' ||
        (is_ascii && character > '~' && character < 0x10000)) {
      char escape[16];
      std::snprintf(escape, sizeof escape, "\\u%04x", static_cast<unsigned>(character));
      json += escape;
    } else {
      append_character(character, json);
    }
  }
  return json + "\"";
}

std::string position_among(const Texts& texts, const std::string& key, const SqlDialect& dialect) {
  Texts items;
  if (dialect.engine == SqlDialect::postgresql) {
    // A jsonb object keeps its keys sorted.
    for (const std::string& text : texts)
      items.push_back(json_string(text) + ":" + std::to_string(items.size() + 1));
    return "(" + dialect.text("{" + join(items, ",") + "}") + "::jsonb ->> " + key + ")::int";
  }
  if (dialect.engine == SqlDialect::sqlite) {
    // SQLite fills this table and indexes it once for the whole query.
    for (const std::string& text : texts) items.push_back(json_string(text));
    return "(WITH listed(item, place) AS MATERIALIZED (SELECT CAST(value AS TEXT), key + 1 FROM "
           "json_each(" +
           dialect.text("[" + join(items, ",") + "]") +
           ")) SELECT place FROM listed WHERE item = " + key + ")";
  }
  // A binary search, by steps that halve. The last step is 0, and checks what the others found.
  for (const std::string& text : texts) items.push_back(dialect.text(text));
  const std::string list = "([" + join(items, ",") + "])", exact = "(" + key + " COLLATE \"C\")";
  std::string steps = "0";
  for (size_t step = 1; step <= texts.size(); step *= 2)
    steps = std::to_string(step) + ", " + steps;
  return "list_reduce([0, " + steps + "], lambda place, step: CASE WHEN step = 0 THEN CASE WHEN " +
         list + "[place] = " + exact + " THEN place END WHEN " + list +
         "[place + step] <= " + exact + " THEN place + step ELSE place END)";
}

std::string element_at(const Numbers& numbers, const std::string& position,
                       const SqlDialect& dialect) {
  Texts items;
  size_t width = 0;
  for (const double number : numbers)
    width = std::max(width, items.emplace_back(std::to_string(static_cast<i64>(number))).size());
  if (dialect.engine == SqlDialect::postgresql)
    return "('{" + join(items, ",") + "}'::int[])[" + position + "]";
  if (dialect.engine == SqlDialect::duckdb)
    return "('[" + join(items, ",") + "]'::INTEGER[])[" + position + "]";
  // SQLite has no arrays, but it finds a part of a blob at once. The database's encoding decides
  // how many bytes a number takes.
  for (std::string& item : items) item.insert(0, width - item.size(), ' ');
  const std::string bytes = "length(CAST('" + items[0] + "' AS BLOB))";
  return "CAST(CAST(substr(CAST('" + join(items, "") + "' AS BLOB), (" + position + " - 1) * " +
         bytes + " + 1, " + bytes + ") AS TEXT) AS INTEGER)";
}

}  // namespace vectorforge
