#include "schema.hpp"

#include "../support/text.hpp"
#include "cells.hpp"
#include "matching.hpp"
#include "midnights.hpp"
#include "terms.hpp"
#include "text_rules.hpp"
#include "words.hpp"

#include <numeric>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace vectorforge {

namespace {

// In a smaller batch, it is no surprise if every label is new.
constexpr size_t kRowsForWarning = 20;

std::string column_name(const Texts& names, size_t position) {
  const bool unnamed = names.empty() || names[position].empty();
  return unnamed ? "x" + std::to_string(position + 1) : names[position];
}

[[noreturn]] void reject_duplicate(const std::string& name) {
  throw InputError("X has more than one column named " + quoted(name));
}

// A name without its case and ASCII punctuation, or the X that R's make.names may put first.
std::string bare_name(const std::string& name) {
  std::string bare;
  for (const char c : ascii_lower(name))
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c & 0x80)) bare += c;
  return bare.size() > 1 && bare[0] == 'x' && bare[1] >= '0' && bare[1] <= '9' ? bare.substr(1)
                                                                               : bare;
}

// `names` are the table's. One that the model does not use may be another spelling of `absent`.
[[noreturn]] void reject_absent(const std::string& absent, const Texts& names,
                                const std::vector<Feature>& features) {
  const std::string bare = bare_name(absent);
  std::unordered_set<std::string_view> used;
  for (const Feature& feature : features) used.insert(feature.name);
  const auto like = std::find_if(names.begin(), names.end(), [&](const std::string& name) {
    return !bare.empty() && !used.count(name) && bare_name(name) == bare;
  });
  std::string message = "X has no column " + quoted(absent) + ", which the model was fitted on";
  if (like != names.end()) {
    message += "; rename " + quoted(*like) + " if it is that column";
    if ((absent + *like).find('.') != std::string::npos)
      message += ". R's read.csv rewrites names unless check.names = FALSE";
  }
  throw InputError(message);
}

bool is_all_midnight(const Column& column, size_t rows) {
  for (size_t row = 0; row < rows; ++row) {
    const double time = column.at(row);
    if (std::isfinite(time) && !is_utc_midnight(time)) return false;
  }
  return true;
}

Texts declared_labels(const Column& column) {
  Texts labels;
  std::unordered_set<std::string> seen{""};
  for (const std::string& label : column.levels) {
    if (seen.insert(label).second) labels.push_back(label);
  }
  return labels;
}

std::string subject_of(const std::string& name) { return "column " + quoted(name); }

std::string describe(Kind kind) {
  if (has_levels(kind)) return "categories or text";
  if (kind == Kind::duration) return "durations";
  return is_temporal(kind) ? "dates or times" : "numbers";
}

[[noreturn]] void reject_cell(const Feature& feature, const Column& column, size_t row) {
  const std::string value = has_levels(column.kind) ? quoted(column.levels[column.stored<u32>(row)])
                            : is_temporal(column.kind) ? format_time(column.at(row))
                                                       : format_number(column.at(row));
  std::string remedy = is_temporal(feature.kind) ? "dates, or ISO 8601 text such as 2024-12-31"
                       : feature.kind == Kind::duration ? "durations, which have a unit"
                                                        : "plain numbers";
  if (!feature.format.empty()) remedy += ", or spell it as in the fit: " + feature.format;
  throw InputError(subject_of(feature.name) + " held " + describe(feature.kind) +
                   " when the model was fitted, but now holds " + describe(column.kind) + ": " +
                   row_name(row) + " has " + value + "; convert it to " + remedy);
}

// Binds a column to a feature of numbers, times or durations.
void bind_quantities(const Feature& feature, Column& column, size_t rows) {
  if (!has_levels(column.kind)) {
    if (column.kind == feature.kind || (is_temporal(column.kind) && is_temporal(feature.kind))) {
      return;
    }
    for (size_t row = 0; row < rows; ++row) {
      if (!std::isnan(column.at(row))) reject_cell(feature, column, row);
    }
  } else if (feature.kind == Kind::number && !column.recode.empty()) {
    column.kind = Kind::number;  // The host gave a number for each label.
  } else if (const auto row = parse_column(column, rows, feature.kind, feature.format)) {
    reject_cell(feature, column, *row);
  }
}

// Adds the labels of a bound column that the feature lacks, and makes the column read them.
void add_unseen_labels(Feature& feature, Column& column, size_t rows, bool is_plain_text) {
  Texts added(column.levels.size());  // by the column's code
  for (size_t row = 0; row < rows; ++row) {
    if (column.at(row) != kUnseenLevel) continue;
    const u32 code = column.stored<u32>(row);
    added[code] = is_plain_text ? std::string(trimmed(column.levels[code])) : column.levels[code];
    if (feature.kind == Kind::category) continue;
    throw InputError(subject_of(feature.name) + " has " + quoted(added[code]) + " in " +
                     row_name(row) + ", which has no place in the order that the model knows");
  }
  if (feature.kind != Kind::category) return;
  if (!is_plain_text) respell_exponents(added);
  Texts all = feature.levels;
  all.insert(all.end(), added.begin(), added.end());
  const Texts known = std::exchange(feature.levels, distinct_labels(std::move(all)));
  for (size_t code = 0; code < column.recode.size(); ++code) {
    double& level = column.recode[code];
    if (!(level >= 0) && added[code].empty()) continue;
    level = static_cast<double>(
        *feature.find(level >= 0 ? known[static_cast<size_t>(level)] : added[code]));
  }
}

void refuse_other_than_numbers(const std::vector<Feature>& features) {
  for (const Feature& feature : features) {
    if (feature.kind == Kind::number || feature.kind == Kind::empty) continue;
    throw InputError(
        subject_of(feature.name) + " held " + describe(feature.kind) +
        " when the model was fitted, but a sparse X has only numbers; pass a data frame");
  }
}

}  // namespace

std::optional<size_t> Feature::find(const std::string& label) const {
  const auto found = kind == Kind::category ? std::lower_bound(levels.begin(), levels.end(), label)
                                            : std::find(levels.begin(), levels.end(), label);
  if (found == levels.end() || *found != label) return std::nullopt;
  return found - levels.begin();
}

Feature learn_feature(std::string name, Column& column, size_t rows, TextIs text) {
  std::string format;
  if (column.kind != Kind::text) {
    respell_exponents(column.levels);
  } else if (text == TextIs::labels) {
    take_as_categories(column);
  } else {
    format = interpret_text(column, rows, subject_of(name));
  }
  Feature feature{std::move(name), column.kind, {}, std::move(format)};
  if (has_levels(column.kind)) feature.levels = sorted_labels(column, rows);
  if (has_levels(column.kind) ? feature.levels.empty() : is_all_missing(column, rows)) {
    feature.kind = Kind::empty;
  } else if (column.kind == Kind::ordered) {
    feature.levels = declared_labels(column);
  } else if (column.kind == Kind::time && is_all_midnight(column, rows)) {
    feature.kind = Kind::date;
  }
  if (!std::all_of(feature.levels.begin(), feature.levels.end(), is_valid_text)) {
    throw InputError(subject_of(feature.name) +
                     " has text with a NUL character or invalid UTF-8; check its encoding");
  }
  if (feature.kind == Kind::text) {
    feature.levels = {};
  } else if (has_levels(column.kind)) {
    recode_to(column, feature.levels);
  }
  return feature;
}

void check_training_shape(size_t rows, size_t columns) {
  if (rows == 0) throw InputError("X has no rows; fitting needs at least one");
  if (columns == 0) throw InputError("X has no columns; fitting needs at least one");
  if (rows > kMaxRows || columns > kMaxColumns) {
    throw InputError("X has " + counted(rows, "row", "rows") + " and " +
                     counted(columns, "column", "columns") + ", but the limits are " +
                     std::to_string(kMaxRows) + " and " + std::to_string(kMaxColumns));
  }
}

Schema Schema::learn(Table& table, TextIs text) {
  check_training_shape(table.rows, table.width());
  make_columns(table);
  Schema schema = outline(table);
  for (size_t j = 0; j < table.columns.size(); ++j) {
    Feature& feature = schema.features[j];
    feature = learn_feature(std::move(feature.name), table.columns[j], table.rows, text);
  }
  return schema;
}

Schema Schema::outline(const Table& table) {
  check_training_shape(table.rows, table.columns.size());
  Schema schema;
  schema.named = !table.names.empty();
  schema.features.reserve(table.columns.size());
  std::unordered_set<std::string> seen;
  for (size_t j = 0; j < table.columns.size(); ++j) {
    std::string name = column_name(table.names, j);
    if (!is_valid_text(name)) {
      throw InputError("the name of column " + std::to_string(j + 1) +
                       " has a NUL character or invalid UTF-8; check its encoding");
    }
    if (schema.named && !seen.insert(name).second) reject_duplicate(name);
    schema.features.push_back({std::move(name), Kind::empty, {}});
  }
  return schema;
}

std::vector<size_t> Schema::locate(const Texts& names, size_t count) const {
  std::vector<size_t> positions(features.size());
  if (!named || names.empty()) {
    if (count != features.size()) {
      throw InputError("X has " + counted(count, "column", "columns") +
                       ", but the model was fitted on " + std::to_string(features.size()));
    }
    std::iota(positions.begin(), positions.end(), size_t{0});
    return positions;
  }
  const size_t repeated = count;
  std::unordered_map<std::string, size_t> by_name;
  for (size_t j = 0; j < count; ++j) {
    std::string name = column_name(names, j);
    if (has_underscores) std::replace(name.begin(), name.end(), ' ', '_');
    const auto [entry, added] = by_name.emplace(std::move(name), j);
    if (!added) entry->second = repeated;
  }
  for (size_t j = 0; j < features.size(); ++j) {
    const bool takes_source = terms.count(j) && !by_name.count(features[j].name);
    const std::string& name = takes_source ? terms.at(j).source : features[j].name;
    const auto found = by_name.find(name);
    if (found == by_name.end()) reject_absent(name, names, features);
    if (found->second == repeated) reject_duplicate(name);
    positions[j] = found->second;
  }
  return positions;
}

std::vector<size_t> locate_like(const Texts& wanted, size_t width, const Texts& names,
                                size_t count) {
  Schema schema;
  schema.named = !wanted.empty();
  for (size_t j = 0; j < width; ++j) schema.features.push_back({column_name(wanted, j), {}, {}});
  return schema.locate(names, count);
}

void Schema::bind(Table& table) const {
  if (table.width() != features.size()) locate({}, table.width());
  for (const auto& [j, term] : terms) {
    if (term.steps.empty() || table.names.empty() || table.names[j] != term.source) continue;
    if (table.sparse)
      throw InputError(quoted(features[j].name) + " cannot be computed from a sparse X");
    bind_quantities({term.source, Kind::number, {}}, table.columns[j], table.rows);
    compute_term(term, table.columns[j], table.rows);
    table.names[j] = features[j].name;
  }
  if (table.sparse) return refuse_other_than_numbers(features);
  for (size_t j = 0; j < features.size(); ++j) {
    const Feature& feature = features[j];
    Column& column = table.columns[j];
    const bool is_text = has_levels(column.kind);
    if (feature.kind == Kind::empty) {
      if (is_text) recode_to(column, {});
    } else if (feature.kind == Kind::text) {
      read_as_text(column, table.rows);
    } else if (!has_levels(feature.kind)) {
      if (has_format_1_rules && column.kind == Kind::duration) column.kind = Kind::number;
      bind_quantities(feature, column, table.rows);
      if (feature.kind == Kind::date) read_midnights_as_dates(column, table.rows);
    } else if ((has_format_1_rules || has_exact_labels) && is_text) {
      recode_to(column, feature.levels), match_midnights(column, feature.levels);
    } else {
      match_categories(column, table.rows, feature.levels, subject_of(feature.name));
      column.kind = feature.kind;
    }
  }
}

Schema Schema::extended(Table& table) const {
  check_training_shape(table.rows, table.width());
  make_columns(table);
  const std::vector<Column> given = table.columns;
  bind(table);
  Schema schema = *this;
  for (size_t j = 0; j < features.size(); ++j) {
    Feature& feature = schema.features[j];
    Column& column = table.columns[j];
    if (feature.kind == Kind::empty) {
      if (!terms.count(j) || terms.at(j).steps.empty()) column = given[j];
      feature = learn_feature(feature.name, column, table.rows);
    } else if (has_levels(feature.kind) && feature.kind != Kind::text) {
      add_unseen_labels(feature, column, table.rows, given[j].kind == Kind::text);
    }
  }
  return schema;
}

void Schema::warn_of_unseen_labels(const Table& table,
                                   const std::function<bool(size_t)>& uses) const {
  for (size_t j = 0; table.rows >= kRowsForWarning && j < table.columns.size(); ++j) {
    const Feature& feature = features[j];
    const Column& column = table.columns[j];
    if (feature.levels.empty()) continue;
    // So few labels could all be among those that the fit saw and the model left out.
    const auto omitted = omitted_labels.find(j);
    const size_t excused = omitted == omitted_labels.end() ? 0 : omitted->second;
    if (count_if_all_unseen(column, table.rows) <= excused || !uses(j)) continue;
    size_t row = 0;
    while (column.at(row) != kUnseenLevel) ++row;
    column.host->warn(subject_of(feature.name) + " has no label that the model knows: it has " +
                      quoted(column.levels[column.stored<u32>(row)]) + ", where the fit saw " +
                      "labels such as " + quoted(feature.levels.front()));
  }
}

}  // namespace vectorforge
