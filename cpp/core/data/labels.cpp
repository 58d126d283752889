#include "labels.hpp"

#include "../support/random.hpp"
#include "../support/text.hpp"
#include "cells.hpp"
#include "class_order.hpp"
#include "spelling.hpp"
#include "text_rules.hpp"

#include <unordered_map>
#include <unordered_set>

namespace vectorforge {

namespace {

// The argument of `fit` that a role comes from.
std::string argument_name(Role role) {
  static const Texts names{"y", "sample_weight", "offset", "event", "groups", "time"};
  return names[static_cast<size_t>(role)];
}

[[noreturn]] void reject_label(Role role, const std::string& expected, double value, size_t row) {
  throw InputError(argument_name(role) + " must be " + expected + ", but " + row_name(row) +
                   " has " + (std::isnan(value) ? "a missing value" : format_number(value)));
}

Numbers read_label_numbers(const LabelColumn& given) {
  if (given.kind == LabelKind::text) {
    throw InputError(argument_name(given.role) + " must hold numbers");
  }
  Numbers values = read_all(given.column, given.rows);
  for (size_t row = 0; row < given.rows; ++row) {
    const double value = values[row];
    if (given.role == Role::weight) check_weight(value, row);
    if (given.role == Role::event && value != 0 && value != 1) {
      reject_label(given.role, "0 or 1", value, row);
    }
  }
  return values;
}

// Groups and times are read as a column of X is, so they may be of any type. A column with levels
// gives positions among those of its `feature`.
Numbers read_every_row(const LabelColumn& given, const Feature& feature) {
  Numbers values(given.rows, kMissing);
  if (feature.kind != Kind::empty) given.column.read(0, given.rows, values.data());
  for (size_t row = 0; row < given.rows; ++row) {
    if (std::isnan(values[row])) reject_label(given.role, "given for every row", kMissing, row);
    values[row] += 0.0;  // Adding 0 turns -0 into 0.
  }
  return values;
}

// The key of a group is the number that its label spells exactly, or else a hash of the label. So
// 7, 7.0 and "7" are one group, and whole numbers that a double cannot tell apart are not.
double group_key(const std::string& label) {
  const double number = parse_plain_number(label);
  return spell_number(number) == label ? number : hash_of_text(label);
}

Numbers read_groups(LabelColumn given) {
  const Feature feature = learn_feature("groups", given.column, given.rows, TextIs::labels);
  Numbers values = read_every_row(given, feature);
  if (has_levels(feature.kind)) {
    Numbers keys;
    for (const std::string& label : feature.levels) keys.push_back(group_key(label));
    for (double& value : values) value = keys[static_cast<size_t>(value)];
  } else if (is_temporal(feature.kind) || given.column.is_boolean) {
    // Dates and booleans get the keys that they would have as text or as categories.
    std::unordered_map<double, double> keys;
    for (double& value : values) {
      const auto [entry, is_new] = keys.try_emplace(value);
      if (is_new) {
        entry->second =
            group_key(given.column.is_boolean ? spell_boolean(value != 0) : spell_time(value));
      }
      value = entry->second;
    }
  }
  return values;
}

// Sets the format of `given`, unless it has one.
Numbers read_times(LabelColumn& given) {
  if (given.column.kind == Kind::text && !given.format.empty()) {
    const Kind kind = is_valid_format(given.format, Kind::time) ? Kind::time : Kind::number;
    parse_column(given.column, given.rows, kind, given.format);
  }
  const Feature feature = learn_feature("time", given.column, given.rows);
  if (given.format.empty()) given.format = feature.format;
  if (feature.kind == Kind::category || feature.kind == Kind::text) {
    throw InputError(
        "time must hold dates, times, numbers or ordered levels, but has labels such as " +
        quoted(sorted_labels(given.column, given.rows).front()) +
        "; convert it, as with as.Date or pd.to_datetime");
  }
  return read_every_row(given, feature);
}

}  // namespace

void check_weight(double weight, size_t row) {
  if (!(weight >= 0 && weight < kInfinity)) {
    reject_label(Role::weight, "finite and not negative", weight, row);
  }
}

void LabelSupport::check(const std::vector<LabelColumn>& columns,
                         const std::string& learner) const {
  size_t targets = 0;
  for (const LabelColumn& column : columns) {
    targets += column.role == Role::target;
    if (column.role == Role::offset && !offsets) throw InputError(learner + " takes no offset");
    if (column.role == Role::event && !events) throw InputError(learner + " takes no survival y");
  }
  if (targets > 1 && !several_targets) {
    throw InputError(learner + " takes one column of y, but got " + std::to_string(targets));
  }
}

Labels::Labels(std::vector<LabelColumn> columns, size_t row_count, Mode mode) : rows(row_count) {
  const auto count = [&](Role role) {
    const auto has_role = [&](const LabelColumn& column) { return column.role == role; };
    return static_cast<size_t>(std::count_if(columns.begin(), columns.end(), has_role));
  };
  const size_t width = count(Role::target);
  const bool has_events = count(Role::event) > 0;
  if (width > kMaxTargets) {
    throw InputError("y has " + std::to_string(width) + " columns, but the limit is " +
                     std::to_string(kMaxTargets));
  }
  if (has_events && mode == Mode::classification)
    throw InputError("a survival y does not go with mode=\"classification\"; leave mode out");
  if (has_events || mode == Mode::survival) mode = Mode::regression;
  for (LabelColumn& given : columns) {
    if (given.rows != rows) {
      const bool may_name_column = given.role == Role::group || given.role == Role::time;
      throw InputError(
          "X has " + counted(rows, "row", "rows") + ", but " + argument_name(given.role) + " has " +
          counted(given.rows, "value", "values") +
          (may_name_column ? "; pass a value for each row, or the name of one column" : ""));
    }
    switch (given.role) {
      case Role::target:
        add_target(std::move(given), mode, width == 1);
        break;
      case Role::weight:
        weights = read_label_numbers(given);
        break;
      case Role::offset:
        check_offsets(offsets = read_label_numbers(given), /*are_logarithms=*/false);
        break;
      case Role::event:
        events = read_label_numbers(given);
        break;
      case Role::group:
        groups = read_groups(std::move(given));
        break;
      case Role::time:
        times = read_times(given), time_format = given.format;
    }
  }
  if (targets.empty()) throw InputError("a fit needs y");
  target().is_survival = has_events;
  check_targets();
}

void Labels::add_target(LabelColumn given, Mode mode, bool is_alone) {
  DeclaredLevels declared = std::move(given.declared);
  const std::string name = target_name(given.name, targets.size());
  try {
    declare_order(targets.emplace_back(std::move(given), mode).classes, std::move(declared));
  } catch (const InputError& error) {
    if (is_alone) throw;
    throw InputError("in its column " + quoted(name) + ", " + error.what());
  }
}

void Labels::check_targets() const {
  if (target().is_survival && target().lowest < 0)
    target().reject_lowest("a survival model", "a time of at least 0");
  if (targets.size() == 1) return;
  if (!offsets.empty()) throw InputError("offset needs one column of y, but y has several");
  std::unordered_set<std::string> names;
  for (size_t j = 0; j < targets.size(); ++j) {
    const std::string name = target_name(targets[j].name, j);
    if (!is_valid_text(name)) throw InputError("a column of y has a name that is not valid text");
    if (!names.insert(name).second)
      throw InputError("y has more than one column named " + quoted(name));
    if (targets[j].is_classification() == target().is_classification()) continue;
    throw InputError("y has both numbers and classes, in its columns " +
                     quoted(target_name(target().name, 0)) + " and " + quoted(name) +
                     "; fit a model for each kind, or give mode=\"classification\"");
  }
}

const Target& Labels::largest_target() const {
  const auto size = [](const Target& y) { return std::max(-y.lowest, y.highest); };
  return *std::max_element(targets.begin(), targets.end(),
                           [&](const Target& a, const Target& b) { return size(a) < size(b); });
}

Labels Labels::of_rows(const std::vector<u32>& picked) const {
  Labels part;
  part.rows = picked.size(), part.class_factors = class_factors;
  for (const Target& each : targets) part.targets.push_back(each.of_rows(picked));
  for (const auto member : {&Labels::weights, &Labels::offsets, &Labels::events, &Labels::groups,
                            &Labels::lists, &Labels::times})
    part.*member = pick(this->*member, picked);
  return part;
}

Labels Labels::with_target(Target only) const {
  Labels labels;
  labels.rows = rows, labels.weights = weights, labels.offsets = offsets, labels.events = events;
  labels.groups = groups, labels.lists = lists, labels.times = times;
  labels.copy_of = copy_of, labels.merged_copies = merged_copies;
  labels.targets.push_back(std::move(only));
  labels.target().ignore_zero_weights(weights);
  return labels;
}

std::string target_name(const std::string& name, size_t position) {
  return name.empty() ? "y" + std::to_string(position + 1) : name;
}

void check_offsets(const Numbers& offsets, bool are_logarithms) {
  for (size_t row = 0; row < offsets.size(); ++row) {
    if (!std::isfinite(offsets[row])) reject_label(Role::offset, "finite", offsets[row], row);
    if (!are_logarithms || std::fabs(offsets[row]) <= 100) continue;
    reject_label(Role::offset, "a logarithm, such as log(exposure), from -100 to 100", offsets[row],
                 row);
  }
}

}  // namespace vectorforge
