#include "sql_words.hpp"

#include "../data/letters.hpp"
#include "../model/derived_feature.hpp"
#include "../support/text.hpp"
#include "phrases.hpp"
#include "sql_cells.hpp"
#include "sql_lists.hpp"

#include <cstdio>
#include <set>

namespace vectorforge {

namespace {

constexpr size_t kMostSearches = 32;  // for one result

using Changes = std::vector<LetterChange>;

// The characters that become `to`, for a class of a regular expression.
std::string characters_that_become(char32_t to, const Changes& changes, const SqlDialect& dialect) {
  std::string escapes;
  for (const LetterChange& change : changes) {
    if (change.to != to) continue;
    char escape[16];
    std::snprintf(escape, sizeof escape,
                  dialect.engine == SqlDialect::duckdb ? "\\x{%x}" : "\\u%04x",
                  static_cast<unsigned>(change.from));
    escapes += escape;
  }
  return escapes;
}

std::string plain_by_patterns(const std::string& cell, const Changes& changes,
                              const SqlDialect& dialect) {
  std::string from, to;
  for (const LetterChange& change : changes) {
    if (change.to > ' ') append_character(change.from, from), append_character(change.to, to);
  }
  std::string letters =
      "translate(" + cell + ", " + dialect.text(from) + ", " + dialect.text(to) + ")";
  // PostgreSQL's translate goes through the whole list for each character, which ASCII is spared.
  if (dialect.engine == SqlDialect::postgresql) {
    letters = "CASE WHEN octet_length(" + cell + ") = length(" + cell + ") THEN lower(" + cell +
              " COLLATE \"C\") ELSE " + letters + " END";
  }
  const std::string left_out = "[" + characters_that_become(0, changes, dialect) + "]",
                    spaces = "[ " + characters_that_become(' ', changes, dialect) + "]+";
  return "regexp_replace(' ' || regexp_replace(" + letters + ", " + dialect.text(left_out) +
         ", '', 'g') || ' ', " + dialect.text(spaces) + ", ' ', 'g')";
}

// SQLite has neither translate nor regular expressions. Each turn of this recursion replaces one
// character throughout the text. `rest` begins with the next that may need it.
std::string plain_by_recursion(const std::string& cell, Changes changes,
                               const SqlDialect& dialect) {
  // The characters that are left out come last, where `to` has ended.
  std::stable_partition(changes.begin(), changes.end(),
                        [](const LetterChange& change) { return change.to != 0; });
  std::string from, to;
  for (const LetterChange& change : changes) {
    if (change.from == 0) continue;
    append_character(change.from, from);
    if (change.to != 0) append_character(change.to, to);
  }
  // Text functions stop at a NUL, so it is replaced in the text's JSON, after any backslash.
  const std::string whole =
      "json_extract(replace(replace(json_quote(" + cell + R"(), '\\', ' '), '\u0000', ' '), '$'))";
  const std::string kept = "' etaoinsrhldcumfpgwybvkxjqz0123456789'", next = "substr(rest, 1, 1)";
  const std::string letter = "ifnull(substr(" + dialect.text(to) + ", nullif(instr(json_extract(" +
                             dialect.text(json_string(from, true)) + ", '$'), " + next +
                             "), 0), 1), " + next + ")";
  // Plain text has no brackets, so they can stand for its spaces while runs of those are closed up.
  const std::string closed_up =
      "replace(replace(replace(' ' || done || ' ', ' ', '<>'), '><', ''), '<>', ' ')";
  return "(WITH RECURSIVE turns(done, rest) AS (SELECT " + whole + ", ltrim(" + whole + ", " +
         kept + ") UNION ALL SELECT replace(done, " + next + ", " + letter +
         "), ltrim(replace(rest, " + next + ", ''), " + kept +
         ") FROM turns WHERE length(rest) > 0) SELECT " + closed_up +
         " FROM turns WHERE length(rest) = 0)";
}

// What a text must be cut into, besides its words, for all of some phrases to be found.
struct Cuts {
  explicit Cuts(const Texts& phrases) {
    std::set<size_t> found;
    for (const std::string& phrase : phrases) {
      if (phrase.front() == ' ' && phrase.back() == ' ') {
        has_pairs = has_pairs || std::count(phrase.begin(), phrase.end(), ' ') > 2;
        continue;
      }
      size_t length = 0;
      for (size_t i = 0; i < phrase.size(); ++length) next_character(phrase, i);
      found.insert(length);
    }
    for (const size_t length : found) lengths.push_back(std::to_string(length));
  }

  bool has_pairs = false;
  Texts lengths;  // of parts of one word, in characters, with the spaces around it
};

// The words of a plain text, as a list. Those of SQLite are JSON, and need no escapes.
std::string word_list(const std::string& plain, const SqlDialect& dialect) {
  if (dialect.engine == SqlDialect::sqlite)
    return "'[\"' || replace(trim(" + plain + "), ' ', '\",\"') || '\"]'";
  return "string_to_array(trim(" + plain + ", ' '), ' ')";
}

// Each of these three gives a list with the position of each phrase that the words have, once.
std::string found_in_duckdb(const std::string& words, const Cuts& cuts,
                            const std::string& position) {
  const auto each = [](const std::string& list, const std::string& function) {
    return "list_transform(" + list + ", lambda " + function + ")";
  };
  Texts lists{each(words, "word: ' ' || word || ' '")};
  if (cuts.has_pairs) {
    lists.push_back(each("list_zip(" + words + ", " + words + "[2:])",
                         "pair: ' ' || pair[1] || ' ' || pair[2] || ' '"));
  }
  for (const std::string& length : cuts.lengths) {
    const std::string parts =
        each("range(1, length(word))", "place: substr(word, place, " + length + ")");
    lists.push_back("flatten(" + each(lists[0], "word: " + parts) + ")");
  }
  return "list_distinct(" + each(join(lists, " || "), "phrase: " + position) + ")";
}

std::string found_in_postgresql(const std::string& words, const Cuts& cuts,
                                const std::string& position) {
  const std::string each_word = " FROM unnest(" + words + ") AS words(word)";
  std::string phrases = "SELECT ' ' || word || ' '" + each_word;
  if (cuts.has_pairs) {
    phrases += " UNION ALL SELECT ' ' || word || ' ' || later || ' ' FROM unnest(" + words + ", " +
               words + "[2:]) AS pairs(word, later)";
  }
  for (const std::string& length : cuts.lengths) {
    phrases +=
        " UNION ALL SELECT substr(' ' || word || ' ', generate_series(1, length(word) + 1), " +
        length + ")" + each_word;
  }
  return "(SELECT array_agg(DISTINCT " + position + ") FROM (" + phrases + ") AS phrases(phrase))";
}

std::string found_in_sqlite(const std::string& words, const Cuts& cuts,
                            const std::string& position) {
  const std::string each_word =
      "SELECT ' ' || value || ' ' AS phrase FROM json_each(" + words + ")";
  std::string phrases = each_word;
  if (cuts.has_pairs) {
    // With a window function here, SQLite would add up the depths of all later stages.
    phrases +=
        " UNION ALL SELECT ' ' || max(iif(step, value, NULL)) || ' ' || max(iif(step, NULL, "
        "value)) || ' ' FROM json_each(" +
        words + ") CROSS JOIN (SELECT 0 AS step UNION ALL SELECT 1) GROUP BY key + step";
  }
  if (!cuts.lengths.empty()) {
    phrases += " UNION ALL SELECT substr(tail, 1, value) FROM (WITH RECURSIVE tails(tail) AS (" +
               each_word + " UNION ALL SELECT substr(tail, 2) FROM tails WHERE length(tail) > " +
               "max(2, " + cuts.lengths[0] + ")) SELECT tail FROM tails) CROSS JOIN json_each('[" +
               join(cuts.lengths, ",") + "]')";
  }
  return "(SELECT json_group_array(DISTINCT " + position + ") FROM (" + phrases + "))";
}

// The sum of the numbers at the `found` positions, or NULL if there are none.
std::string sum_at(Numbers numbers, const std::string& found, const SqlDialect& dialect) {
  for (double& number : numbers) number /= kPhraseUnit;
  const std::string element = element_at(numbers, "value", dialect);
  const std::string units =
      dialect.engine == SqlDialect::duckdb
          ? "list_sum(list_transform(" + found + ", lambda value: " + element + "))::DOUBLE"
      : dialect.engine == SqlDialect::sqlite
          ? "(SELECT sum(" + element + ") FROM json_each(" + found + "))"
          : "(SELECT sum(" + element + ") FROM unnest(" + found + ") AS places(value))";
  return units + " * " + dialect.number(kPhraseUnit);
}

// An expression that reads one named value.
SqlTerm reading(const SqlTerm& named, std::string text) {
  SqlTerm term{std::move(text)};
  term.also_reads(named);
  return term;
}

// It is NULL if the cell is missing.
SqlTerm named_plain_text(const Texts& phrases, const std::string& column, SqlTerm cell,
                         const SqlDialect& dialect, SqlStages& stages) {
  const SqlCells cells(dialect, column);
  const bool is_sqlite = dialect.engine == SqlDialect::sqlite;
  // A real number of SQLite has no text as a label, but it has words.
  if (is_sqlite)
    cell.text = "ifnull(" + cell.text + ", t." + dialect.identifier(column) + " || '')";
  cell = stages.name(std::move(cell));
  const Changes changes = letter_changes(phrases);
  const std::string plain = is_sqlite ? plain_by_recursion(cell.text, changes, dialect)
                                      : plain_by_patterns(cell.text, changes, dialect);
  return stages.name(
      reading(cell, "CASE WHEN " + cells.trimmed(cell.text) + " <> '' THEN " + plain + " END"));
}

SqlTerm named_positions(const Texts& phrases, const SqlTerm& plain, const SqlDialect& dialect,
                        SqlStages& stages) {
  const SqlTerm words = stages.name(reading(plain, word_list(plain.text, dialect)));
  const auto found = dialect.engine == SqlDialect::duckdb   ? found_in_duckdb
                     : dialect.engine == SqlDialect::sqlite ? found_in_sqlite
                                                            : found_in_postgresql;
  return stages.name(
      reading(words, found(words.text, Cuts(phrases), position_among(phrases, "phrase", dialect))));
}

}  // namespace

std::vector<SqlTerm> phrase_sums(const Step& step, const std::string& column, SqlTerm cell,
                                 const SqlDialect& dialect, SqlStages& stages) {
  const Texts& phrases = step.labels;
  const SqlTerm plain = named_plain_text(phrases, column, std::move(cell), dialect, stages);
  const std::string search = dialect.engine == SqlDialect::sqlite ? "instr(" : "strpos(";
  std::optional<SqlTerm> found;
  std::vector<SqlTerm> sums;
  for (size_t k = 0; k < step.results; ++k) {
    const double* first = step.numbers.data() + k * phrases.size();
    const Numbers numbers(first, first + phrases.size());
    Texts searches;
    for (size_t i = 0; i < phrases.size() && searches.size() <= kMostSearches; ++i) {
      if (numbers[i] == 0) continue;
      searches.push_back("sign(" + search + plain.text + ", " + dialect.text(phrases[i]) + ")) * " +
                         dialect.number(numbers[i]));
    }
    SqlTerm sum = reading(plain, searches.empty() ? dialect.number(0) : join(searches, " + "));
    if (searches.size() > kMostSearches) {
      if (!found) found = named_positions(phrases, plain, dialect, stages);
      sum.text =
          "COALESCE(" + sum_at(numbers, found->text, dialect) + ", " + dialect.number(0) + ")";
      sum.also_reads(*found);
    }
    sum.text = "CASE WHEN " + plain.text + " IS NOT NULL THEN " + sum.text + " END";
    sums.push_back(stages.name(std::move(sum)));
  }
  return sums;
}

}  // namespace vectorforge
