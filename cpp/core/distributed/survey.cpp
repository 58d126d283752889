#include "survey.hpp"

#include "../data/cells.hpp"
#include "../data/mode.hpp"
#include "../data/text_rules.hpp"
#include "../support/text.hpp"

#include <array>
#include <numeric>
#include <utility>

namespace vectorforge {

namespace {

// What a partition's text is, given that another partition holds numbers, times or durations.
Feature beside_quantities(const Feature& text, Kind other) {
  Texts cells = text.levels;
  if (std::all_of(cells.begin(), cells.end(), is_missing_marker))
    return {text.name, Kind::empty, {}};
  // Adding a marker of a missing value makes the text rules read whole numbers as numbers, which
  // they otherwise take for codes. One with a leading zero is still a code.
  cells.push_back("?");

  const auto is_duration = [](const std::string& cell) {
    return is_missing_marker(cell) || !std::isnan(parse_duration(trimmed(cell)));
  };
  if (other == Kind::duration && std::all_of(cells.begin(), cells.end(), is_duration)) {
    return {text.name, Kind::duration, {}};
  }
  return learn_cells(text.name, std::move(cells), kNoHost);
}

[[noreturn]] void reject_types(const Feature& feature) {
  throw InputError("column " + quoted(feature.name) +
                   " does not have the same type in all partitions; convert it to one type");
}

// The few cells that stand for a column of many numbers or dates as text. Whole numbers that may be
// codes have none, since all of them may turn out to be categories.
std::optional<Texts> sample_of_values(const Column& column) {
  const Texts& cells = column.levels;
  if (cells.size() <= kFewLabels) return std::nullopt;
  const Content content = content_of(cells);
  if (content == Content::labels && readings_of(cells).formats.empty()) return std::nullopt;
  const std::optional<std::vector<size_t>> positions = telling_cells(cells);
  if (!positions) return std::nullopt;
  Texts sample;
  for (const size_t position : *positions) sample.push_back(cells[position]);
  return distinct_labels(std::move(sample));
}

// Surveys a column as the feature at position j.
void survey_column(Column column, size_t rows, Schema& schema, size_t j) {
  Feature& feature = schema.features[j];
  const bool is_text = column.kind == Kind::text;
  if (std::optional<Texts> sample = is_text ? sample_of_values(column) : std::nullopt) {
    feature.kind = Kind::text, feature.levels = std::move(*sample);
    if (feature.levels.size() < column.levels.size())
      schema.omitted_labels[j] = column.levels.size() - feature.levels.size();
  } else if (!is_text || content_of(column.levels) == Content::durations) {
    feature = learn_feature(feature.name, column, rows);
  } else {
    feature.levels = sorted_labels(column, rows);
    if (!feature.levels.empty()) feature.kind = Kind::text;
  }
}

// A partition alone may not settle the format of its times or its y. Any format that fits will do
// for the checks of a survey, and the plan then finds the whole table's.
void assume_format(LabelColumn& given, Mode mode) {
  if (given.column.kind != Kind::text) return;
  const Readings readings = readings_of(given.column.levels);
  const bool is_quantity =
      readings.kind == Kind::number &&
      (mode == Mode::regression ||
       (mode != Mode::classification &&
        count_values(given.column.levels) > std::max(kFewCodes, readings.most_categories)));
  if (!readings.formats.empty() &&
      (given.role == Role::time || (given.role == Role::target && is_quantity))) {
    given.format = readings.formats[0];
  }
}

// Rows whose text settles the format of y as the whole partition's does.
std::vector<u32> telling_rows(const Column& y, size_t rows) {
  std::vector<u8> is_wanted(y.levels.size());
  for (const size_t code : telling_cells(y.levels).value_or(std::vector<size_t>{}))
    is_wanted[code] = 1;
  std::vector<u32> found;
  for (u32 row = 0; row < rows; ++row) {
    const u32 code = y.stored<u32>(row);
    if (code < is_wanted.size() && std::exchange(is_wanted[code], 0)) found.push_back(row);
  }
  return found;
}

void merge_feature(Feature& feature, Feature other) {
  if (feature.kind == Kind::text) std::swap(feature, other);
  if (other.kind == Kind::text && feature.kind != Kind::empty && !has_levels(feature.kind)) {
    other = beside_quantities(other, feature.kind);
  }
  if (other.kind == Kind::empty) return;
  if (feature.format.empty()) feature.format = other.format;
  if (!other.format.empty() && other.format != feature.format) reject_types(feature);
  if (feature.kind == Kind::empty) {
    feature = std::move(other);
  } else if (is_temporal(feature.kind) && is_temporal(other.kind)) {
    if (other.kind == Kind::time) feature.kind = Kind::time;
  } else if (feature.kind != other.kind) {
    reject_types(feature);
  } else if (feature.kind == Kind::category || feature.kind == Kind::text) {
    Texts levels;
    std::set_union(feature.levels.begin(), feature.levels.end(), other.levels.begin(),
                   other.levels.end(), std::back_inserter(levels));
    feature.levels = std::move(levels);
  } else if (feature.levels != other.levels) {
    throw InputError("column " + quoted(feature.name) +
                     " does not have the same ordered categories in all partitions");
  }
}

// The first row that has the least of the keys offered.
struct Least {
  void offer(double key, u32 candidate) {
    if (key < least) least = key, row = candidate;
  }

  double least = kInfinity;
  std::optional<u32> row;
};

// Rows that show a y of text to be quantities, which its extremes alone might not: one with a
// fraction, or else more whole numbers than pass for codes.
std::vector<u32> rows_unlike_codes(const double* values, size_t rows) {
  std::vector<u32> distinct;
  for (u32 row = 0; row < rows && distinct.size() <= kFewCodes; ++row) {
    if (values[row] != std::floor(values[row])) return {row};
    const auto is_same = [&](u32 other) { return values[other] == values[row]; };
    if (std::none_of(distinct.begin(), distinct.end(), is_same)) distinct.push_back(row);
  }
  return distinct;
}

}  // namespace

Feature learn_cells(const std::string& name, Texts cells, const Host& host, size_t repeats) {
  std::vector<i32> codes(repeats * cells.size());
  for (size_t row = 0; row < codes.size(); ++row) codes[row] = static_cast<i32>(row / repeats);
  Column column{codes.data(), sizeof(i32), Storage::int32, Kind::text, std::move(cells), {}};
  column.host = &host;
  return learn_feature(name, column, codes.size());
}

Schema survey_schema(Table& partition) {
  Schema schema = Schema::outline(partition);
  for (size_t j = 0; j < schema.features.size(); ++j)
    survey_column(partition.columns[j], partition.rows, schema, j);
  return schema;
}

Schema resolve_schema(Schema merged, const Host& host) {
  for (size_t j = 0; j < merged.features.size(); ++j) {
    Feature& feature = merged.features[j];
    if (feature.kind == Kind::text) feature = learn_cells(feature.name, feature.levels, host);
    if (merged.omitted_labels.erase(j) && has_levels(feature.kind)) reject_types(feature);
  }
  return merged;
}

Schema merge_schemas(Schema a, const Schema& b) {
  const auto same_name = [](const Feature& x, const Feature& y) { return x.name == y.name; };
  if (!std::equal(a.features.begin(), a.features.end(), b.features.begin(), b.features.end(),
                  same_name)) {
    throw InputError("the partitions of X do not all have the same columns");
  }
  for (size_t j = 0; j < a.features.size(); ++j) merge_feature(a.features[j], b.features[j]);
  for (const auto& [j, omitted] : b.omitted_labels) a.omitted_labels[j] += omitted;
  return a;
}

Schema survey_groups_and_times(const std::vector<LabelColumn>& labels) {
  Schema schema;
  for (const LabelColumn& given : labels) {
    if (given.role == Role::time) {
      schema.features.push_back({"time", Kind::empty, {}});
      survey_column(given.column, given.rows, schema, schema.features.size() - 1);
    } else if (given.role == Role::group) {
      // Numbers, text and categories agree on the key of a group, so they count as one kind.
      const Column& column = given.column;
      const bool is_label =
          has_levels(column.kind) || (column.kind == Kind::number && !column.is_boolean);
      schema.features.push_back({"groups", is_label ? Kind::category : column.kind, {}});
    }
  }
  return schema;
}

Representatives find_representatives(Examples partition, const Record& given) {
  const size_t rows = partition.table.rows;
  static const ParameterTable table{mode_parameter(kNone)};
  Parameters parameters(table, given);
  const Mode mode = read_mode(parameters);
  const Column y = partition.y().column;
  for (LabelColumn& column : partition.labels) assume_format(column, mode);
  // The weights may all be zero, since other partitions can have positive ones.
  Labels labels(std::move(partition.labels), rows, mode);
  const Target& target = labels.target();
  Numbers& weights = labels.weights;
  weights.resize(rows, 1);

  const bool classifies = target.is_classification();
  Numbers counts(std::max<size_t>(1, target.classes.size()));
  std::vector<std::array<Least, 6>> extremes(counts.size());
  for (u32 row = 0; row < rows; ++row) {
    const size_t group = classifies ? target.class_of[row] : 0;
    auto& [lightest, heaviest, lightest_positive, lowest, highest, fraction] = extremes[group];
    lightest.offer(weights[row], row), heaviest.offer(-weights[row], row);
    if (weights[row] == 0) continue;
    ++counts[group];
    lightest_positive.offer(weights[row], row);
    if (classifies) continue;
    lowest.offer(target.values()[row], row), highest.offer(-target.values()[row], row);
    // With an offset, one fraction shows that y is not counts.
    if (!labels.offsets.empty() && target.values()[row] != std::floor(target.values()[row]))
      fraction.offer(0, row);
  }

  Representatives representatives;
  for (size_t group = 0; group < counts.size(); ++group) {
    for (const Least& extreme : extremes[group]) {
      if (!extreme.row ||
          (!representatives.rows.empty() && representatives.rows.back() == *extreme.row)) {
        continue;
      }
      representatives.rows.push_back(*extreme.row);
      representatives.counts.push_back(std::exchange(counts[group], 0));
    }
  }
  if (y.kind == Kind::text && !classifies) {
    for (const auto& more : {rows_unlike_codes(target.values(), rows), telling_rows(y, rows)})
      representatives.rows.insert(representatives.rows.end(), more.begin(), more.end());
    representatives.counts.resize(representatives.rows.size());
  }
  return representatives;
}

}  // namespace vectorforge
