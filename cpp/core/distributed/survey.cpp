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

// The feature of a column that holds each of the cells once.
Feature learn_cells(const std::string& name, Texts cells, const Host& host) {
  std::vector<i32> codes(cells.size());
  std::iota(codes.begin(), codes.end(), 0);
  Column column{codes.data(), sizeof(i32), Storage::int32, Kind::text, std::move(cells), {}};
  column.host = &host;
  return learn_feature(name, column, codes.size());
}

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

void merge_feature(Feature& feature, Feature other) {
  if (feature.kind == Kind::text) std::swap(feature, other);
  if (other.kind == Kind::text && feature.kind != Kind::empty && !has_levels(feature.kind)) {
    other = beside_quantities(other, feature.kind);
  }
  if (other.kind == Kind::empty) return;
  if (feature.kind == Kind::empty) {
    feature = std::move(other);
  } else if (is_temporal(feature.kind) && is_temporal(other.kind)) {
    if (other.kind == Kind::time) feature.kind = Kind::time;
  } else if (feature.kind != other.kind) {
    throw InputError("column " + quoted(feature.name) +
                     " does not have the same type in all partitions; convert it to one type");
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

Schema survey_schema(Table& partition) {
  Schema schema = Schema::outline(partition);
  for (size_t j = 0; j < schema.features.size(); ++j) {
    Feature& feature = schema.features[j];
    Column& column = partition.columns[j];
    // Many numbers or dates are decided now, so that the survey does not gather them all.
    const bool is_decided =
        column.kind != Kind::text ||
        (column.levels.size() > kFewLabels && content_of(column.levels) != Content::labels);
    if (is_decided) {
      feature = learn_feature(feature.name, column, partition.rows);
    } else {
      feature.levels = sorted_labels(column, partition.rows);
      if (!feature.levels.empty()) feature.kind = Kind::text;
    }
  }
  return schema;
}

Schema resolve_schema(Schema merged, const Host& host) {
  for (Feature& feature : merged.features) {
    if (feature.kind == Kind::text) feature = learn_cells(feature.name, feature.levels, host);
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
  return a;
}

Schema survey_groups_and_times(const std::vector<LabelColumn>& labels) {
  Schema schema;
  for (const LabelColumn& given : labels) {
    if (given.role == Role::time) {
      Column column = given.column;
      schema.features.push_back(learn_feature("time", column, given.rows));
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
  const bool is_text = partition.y().column.kind == Kind::text;
  // The weights may all be zero, since other partitions can have positive ones.
  Labels labels(std::move(partition.labels), rows, read_mode(parameters));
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
  if (is_text && !classifies) {
    for (const u32 row : rows_unlike_codes(target.values(), rows))
      representatives.rows.push_back(row), representatives.counts.push_back(0);
  }
  return representatives;
}

}  // namespace vectorforge
