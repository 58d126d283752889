#include "encoding.hpp"

#include "../io/container.hpp"
#include "../support/text.hpp"
#include "stored.hpp"

#include <unordered_map>
#include <unordered_set>

namespace vectorforge {

namespace {

u64 key_of(double value) { return bit_cast<u64>(std::isnan(value) ? kMissing : value + 0.0); }

std::string label_of(double value, const Feature& feature, bool is_boolean) {
  if (std::isnan(value)) return "NA";
  if (has_levels(feature.kind)) return feature.levels[static_cast<size_t>(value)];
  if (feature.kind == Kind::date) return format_date(value);
  if (feature.kind == Kind::time) return format_time(value);
  if (is_boolean) return value != 0 ? "TRUE" : "FALSE";
  const bool whole = value == std::floor(value) && std::abs(value) <= 0x1p53;
  return whole ? std::to_string(static_cast<i64>(value)) : format_number(value);
}

}  // namespace

void learn_categories(const Table& table, const Schema& schema, const Numbers& booleans,
                      bool missing_is_category, Record& model) {
  Numbers &counts = model.numbers("categories.count"), &values = model.numbers("categories.value");
  Numbers &flags = model.numbers("categories.boolean"), &rows = model.numbers("fit.example_rows");
  Texts &labels = model.texts("categories.label"), &outputs = model.texts("categories.output");
  std::unordered_set<std::string> taken;
  for (size_t j = 0; j < table.columns.size(); ++j) {
    const Feature& feature = schema.features[j];
    flags.push_back(feature.kind == Kind::number && booleans[j] != 0);
    std::unordered_set<u64> seen;
    for (size_t row = 0; row < table.rows; ++row) {
      const double value = table.columns[j].at(row);
      if (std::isnan(value) && !missing_is_category) continue;
      if (!seen.insert(key_of(value)).second) continue;
      values.push_back(bit_cast<double>(key_of(value))), rows.push_back(static_cast<double>(row));
      labels.push_back(label_of(value, feature, flags[j] != 0));
      // The text "NA" beside a missing value, or column a_b beside column a, can repeat a name.
      const std::string name = feature.name + "_" + labels.back();
      outputs.push_back(name);
      for (size_t n = 1; !taken.insert(outputs.back()).second; ++n) {
        outputs.back() = name + "." + std::to_string(n);
      }
    }
    counts.push_back(static_cast<double>(seen.size()));
  }
}

void encode(const Table& table, const Record& model, bool as_indicators, Matrix out) {
  const Numbers& values = stored_numbers(model, "categories.value");
  ArrayReader counts(model, "categories.count");
  if (as_indicators) std::fill_n(out.data, table.rows * values.size(), 0.0);
  size_t next = 0;
  for (const Column& column : table.columns) {
    std::unordered_map<u64, size_t> positions;
    for (const size_t end = next + counts.index(values.size() - next + 1); next < end; ++next) {
      positions.emplace(key_of(values[next]), next);
    }
    for (size_t row = 0; row < table.rows; ++row) {
      const auto found = positions.find(key_of(column.at(row)));
      if (!as_indicators) {
        out(row, 0) = found == positions.end() ? kMissing : static_cast<double>(found->second);
      } else if (found != positions.end()) {
        out(row, found->second) = 1;
      }
    }
  }
}

}  // namespace vectorforge
