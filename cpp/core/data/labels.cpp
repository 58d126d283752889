#include "labels.hpp"

#include "../support/text.hpp"
#include "class_order.hpp"

namespace vectorforge {

namespace {

// The argument of `fit` that a role comes from.
std::string argument_name(Role role) {
  static const Texts names{"y", "sample_weight", "offset", "event"};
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
  Numbers values(given.rows);
  given.column.read(0, given.rows, values.data());
  for (size_t row = 0; row < given.rows; ++row) {
    const double value = values[row];
    if (given.role == Role::weight) check_weight(value, row);
    if (given.role == Role::offset && !std::isfinite(value)) {
      reject_label(given.role, "finite", value, row);
    }
    if (given.role == Role::event && value != 0 && value != 1) {
      reject_label(given.role, "0 or 1", value, row);
    }
  }
  return values;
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
    if ((column.role == Role::offset && !offsets) || (column.role == Role::event && !events)) {
      throw InputError(learner + " takes no " + argument_name(column.role));
    }
  }
  if (targets > 1 && !several_targets) {
    throw InputError(learner + " takes one column of y, but got " + std::to_string(targets));
  }
}

Labels::Labels(std::vector<LabelColumn> columns, size_t row_count, Mode mode) : rows(row_count) {
  for (LabelColumn& given : columns) {
    if (given.rows != rows) {
      throw InputError("X has " + counted(rows, "row", "rows") + ", but " +
                       argument_name(given.role) + " has " +
                       counted(given.rows, "value", "values"));
    }
    switch (given.role) {
      case Role::target: {
        DeclaredLevels declared = std::move(given.declared);
        declare_order(targets.emplace_back(std::move(given), mode).classes, std::move(declared));
        break;
      }
      case Role::weight:
        weights = read_label_numbers(given);
        break;
      case Role::offset:
        offsets = read_label_numbers(given);
        break;
      case Role::event:
        events = read_label_numbers(given);
    }
  }
  if (targets.empty()) throw InputError("a fit needs y");
}

}  // namespace vectorforge
