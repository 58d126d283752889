#include "sql_labels.hpp"

#include "../data/cells.hpp"
#include "../data/date_format.hpp"
#include "../data/matching.hpp"
#include "../data/spelling.hpp"
#include "../support/text.hpp"
#include "sql_cells.hpp"
#include "sql_lists.hpp"

#include <set>

namespace vectorforge {

namespace {

// More labels than this are searched for in a list, and not tried one by one.
constexpr size_t kMostClauses = 64;
constexpr i64 kMicrosecondsPerDay = 86'400'000'000;

i64 microseconds(double seconds) {
  const double whole = std::floor(seconds);
  return static_cast<i64>(whole) * 1'000'000 + std::llround((seconds - whole) * 1e6);
}

// Writes the WHEN clauses for a cell whose text is no label.
class ValueClauses {
 public:
  // `named` gives a name to a reading of the column.
  ValueClauses(const Step& step, const SqlCells& cells, const SqlDialect& dialect,
               std::function<std::string(const std::string&)> named)
      : step_(step), cells_(cells), dialect_(dialect), named_(std::move(named)) {
    add_numbers(), add_times(), add_durations();
    if (dialect.engine != SqlDialect::sqlite) add_guessed_types();
  }

  std::string text;

 private:
  std::string result(size_t label) const { return dialect_.number(step_.numbers[label]); }
  void add(const std::string& condition, const std::string& then) {
    text += " WHEN " + condition + " THEN " + then;
  }

  void add_numbers() {
    std::map<std::string, std::vector<std::pair<size_t, double>>> by_key;
    for (size_t k = 0; k < step_.labels.size(); ++k) {
      const std::string_view label = trimmed(step_.labels[k]);
      double value = parse_plain_number(label);
      if (std::isnan(value)) value = parse_boolean(label, false);
      if (!std::isnan(value)) by_key[value_key(label, false)].emplace_back(k, value);
    }
    if (by_key.empty()) return;
    const std::string cell = named_(cells_.label_number());
    const auto add_point = [&](double value, size_t label) {
      add(cell + " = " + dialect_.number(value, cell), result(label));
    };
    for (const auto& entry : by_key) {
      const std::string& key = entry.first;
      const size_t first = entry.second[0].first;
      const auto agrees = [&](const auto& other) { return result(other.first) == result(first); };
      if (!std::all_of(entry.second.begin(), entry.second.end(), agrees)) {
        // Among labels of one value, a number is the one that spells it exactly.
        for (const auto& [label, value] : entry.second) {
          if (std::fabs(value) < 0x1p53 && spell_number(value) == step_.labels[label])
            add_point(value, label);
        }
        continue;
      }
      const double value = parse_plain_number(key);
      if (entry.second[0].second == std::floor(entry.second[0].second)) {
        add_point(value, first);
        continue;
      }
      // A fraction is known by its first 15 digits, and by the float32 that prints as it does.
      const auto end_toward = [&](double limit) {
        double end = value;
        for (double next; format_number(next = std::nextafter(end, limit), 15) == key;) end = next;
        return dialect_.number(end, cell);
      };
      add(cell + " BETWEEN " + end_toward(-kInfinity) + " AND " + end_toward(kInfinity),
          result(first));
      const double narrow = static_cast<float>(value);
      if (narrow != value && value_key(spell_number(narrow), false) == key)
        add_point(narrow, first);
    }
  }

  // A label at midnight has lost its zone, and R's labels have none. A cell with a zone can be
  // compared with those only on the clock of the fit, so the query fails if it shows another.
  void add_times() {
    std::vector<std::pair<size_t, i64>> zoned, local;
    std::set<i64> offsets;
    for (size_t k = 0; k < step_.labels.size(); ++k) {
      const std::string_view label = trimmed(step_.labels[k]);
      const double seconds = parse_time(label);
      if (!std::isfinite(seconds)) continue;
      const size_t zone = label.find_first_of("+-Z", 11);
      const double clock = zone == label.npos ? kMissing : parse_time(label.substr(0, zone));
      (std::isnan(clock) ? local : zoned).emplace_back(k, microseconds(seconds));
      if (!std::isnan(clock)) offsets.insert(microseconds(clock) - microseconds(seconds));
    }
    if (zoned.empty() && local.empty()) return;
    std::string clock = named_(cells_.label_clock());
    const std::string instant = named_(cells_.label_instant()),
                      day = std::to_string(kMicrosecondsPerDay);
    if (dialect_.engine == SqlDialect::sqlite && zoned.size() + local.size() == step_.labels.size())
      add(cells_.is_sqlite_number(), cells_.failure("must hold ISO 8601 text"));
    for (const auto& [label, time] : zoned)
      add("COALESCE(" + instant + ", " + clock + ") = " + std::to_string(time), result(label));
    if (local.empty()) return;

    const auto is_date = [](const auto& label) { return label.second % kMicrosecondsPerDay == 0; };
    const std::string other_zone =
        cells_.failure("has times in another zone than its labels had; show it in that zone");
    if (!std::all_of(local.begin(), local.end(), is_date)) {
      add(instant + " IS NOT NULL",
          cells_.failure("has a zone, but its labels have none; convert it to local times"));
    } else if (offsets.empty()) {
      add(instant + " % " + day + " <> 0 AND " + clock + " % " + day + " <> 0", other_zone);
      clock =
          "CASE WHEN " + instant + " % " + day + " = 0 THEN " + instant + " ELSE " + clock + " END";
    } else {
      Texts listed;
      for (const i64 offset : offsets) listed.push_back(std::to_string(offset));
      add(clock + " - " + instant + " NOT IN (" + join(listed, ", ") + ")", other_zone);
    }
    std::set<i64> seen;
    for (const auto& [label, time] : local) {
      if (seen.insert(time).second) add(clock + " = " + std::to_string(time), result(label));
    }
  }

  void add_durations() {
    for (size_t k = 0; k < step_.labels.size(); ++k) {
      const double seconds = parse_duration(trimmed(step_.labels[k]));
      if (!(std::fabs(seconds) < 1e12)) continue;
      add(named_(cells_.label_duration()) + " = " + std::to_string(microseconds(seconds)),
          result(k));
    }
  }

  // A database that reads a CSV file takes "yes" for a boolean, and "10.04.12" for a date.
  void add_guessed_types() {
    static const std::map<std::string, std::string> booleans{{"yes", "true"}, {"y", "true"},
                                                             {"t", "true"},   {"no", "false"},
                                                             {"n", "false"},  {"f", "false"}};
    std::map<std::string, std::set<std::string>> results;
    bool has_dates = false;
    for (size_t k = 0; k < step_.labels.size(); ++k) {
      const std::string_view label = trimmed(step_.labels[k]);
      if (const auto found = booleans.find(ascii_lower(label)); found != booleans.end())
        results[found->second].insert(result(k));
      has_dates = has_dates || (std::isnan(parse_time(label)) && !possible_times(label).empty());
    }
    const std::string lost = cells_.failure("has a type that loses its labels; read it as text");
    for (const auto& [value, own] : results)
      add(named_(cells_.label_boolean()) + " = '" + value + "'",
          own.size() == 1 ? *own.begin() : lost);
    if (has_dates) add(cells_.has_time_type(), lost);
  }

  const Step& step_;
  const SqlCells& cells_;
  const SqlDialect& dialect_;
  const std::function<std::string(const std::string&)> named_;
};

}  // namespace

std::string SqlLabels::look_up(const Step& step, const std::string& column, const std::string& cell,
                               SqlTerm& term) {
  const SqlCells cells(dialect_, column);
  Texts spaced;
  std::string clauses;
  for (size_t k = 0; k < step.labels.size(); ++k) {
    const std::string label = dialect_.text(step.labels[k]);
    if (trimmed(step.labels[k]) != step.labels[k]) spaced.push_back(label);
    clauses += " WHEN " + label + " THEN " + dialect_.number(step.numbers[k]);
  }
  std::string key = cells.trimmed(cell);
  if (!spaced.empty()) {
    key = "CASE WHEN " + cells.exact(cell) + " IN (" + join(spaced, ", ") + ") THEN " + cell +
          " ELSE " + key + " END";
  }
  const auto named = [&](const SqlTerm& reading) {
    auto found = readings_.find(reading.text);
    if (found == readings_.end())
      found = readings_.emplace(reading.text, stages_.name(reading)).first;
    term.also_reads(found->second);
    return found->second.text;
  };
  const std::vector<u32> names_in_cell = term.names;
  const ValueClauses values(step, cells, dialect_,
                            [&](const std::string& reading) { return named({reading}); });
  std::string other = dialect_.number(step.numbers[step.labels.size()]);
  if (!values.text.empty()) other = "CASE" + values.text + " ELSE " + other + " END";
  const Numbers own(step.numbers.begin(), step.numbers.end() - 2);
  const auto is_whole = [](double number) { return number == std::floor(number); };
  if (own.size() > kMostClauses && std::all_of(own.begin(), own.end(), is_whole)) {
    key = named({cells.exact(key), names_in_cell});
    const std::string position = position_among(step.labels, key, dialect_);
    other = "COALESCE(" + element_at(own, position, dialect_) + " * " + dialect_.number(1) + ", " +
            other + ")";
    clauses.clear();
  }
  return "CASE " + cells.exact(key) + clauses + " WHEN '' THEN " +
         dialect_.number(step.numbers.back()) + " ELSE " + other + " END";
}

}  // namespace vectorforge
