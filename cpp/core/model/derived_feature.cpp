#include "derived_feature.hpp"

#include "../data/words.hpp"
#include "../support/text.hpp"

namespace vectorforge {

namespace {

// Calls combine(value, x) for each row's value so far, and its x in the column.
template <class Combine>
void fold_in(const Column& column, Numbers& values, Combine combine) {
  constexpr size_t kBlock = 512;
  double cells[kBlock];
  for (size_t first = 0; first < values.size(); first += kBlock) {
    const size_t count = std::min(kBlock, values.size() - first);
    column.read(first, count, cells);
    for (size_t i = 0; i < count; ++i) values[first + i] = combine(values[first + i], cells[i]);
  }
}

void fold_in_source(const DerivedFeature& feature, size_t k, const Column& column,
                    Numbers& values) {
  if (feature.kind == FeatureKind::direction) {
    const double* own = &feature.numbers[4 * k];
    const double low = own[0], high = own[1], centre = own[2], slope = own[3];
    return fold_in(column, values, [=](double sum, double x) {
      return std::isnan(x) ? sum : sum + (std::clamp(x, low, high) - centre) * slope;
    });
  }
  const double sign = feature.numbers[k];
  if (feature.kind == FeatureKind::sum) {
    fold_in(column, values, [=](double sum, double x) { return sum + x * sign; });
  } else if (sign > 0) {
    fold_in(column, values, std::multiplies());
  } else {
    fold_in(column, values, std::divides());
  }
}

Numbers look_up(const DerivedFeature& feature, const Table& table) {
  const auto& keys = feature.keys;
  Numbers values;
  values.reserve(table.rows);
  for (const DerivedFeature::Key& key : feature.keys_of(table)) {
    const auto found = std::lower_bound(keys.begin(), keys.end(), key);
    const bool is_known = found != keys.end() && *found == key;
    values.push_back(
        feature.numbers[static_cast<size_t>((is_known ? found : keys.end()) - keys.begin())]);
  }
  if (feature.kind == FeatureKind::centred)
    fold_in(table.columns[feature.sources[1]], values,
            [](double mean, double x) { return x - mean; });
  return values;
}

}  // namespace

const Texts& feature_kind_names() {
  static const Texts names{"column",      "hour",  "weekday",    "day",     "month",
                           "day_of_year", "word",  "word_score", "sum",     "product",
                           "direction",   "count", "effect",     "centred", "prediction"};
  return names;
}

std::vector<DerivedFeature::Key> DerivedFeature::keys_of(const Table& table) const {
  std::vector<Key> found(table.rows);
  for (size_t k = 0; k < labels(); ++k) {
    const Numbers levels = read_all(table.columns[sources[k]], table.rows);
    for (size_t row = 0; row < table.rows; ++row)
      (k == 0 ? found[row].first : found[row].second) = key_part(levels[row]);
  }
  return found;
}

Numbers DerivedFeature::compute(const Table& table) const {
  Numbers values =
      is_lookup(kind) ? look_up(*this, table) : Numbers(table.rows, kind == FeatureKind::product);
  if (is_calendar(kind)) {
    const double shift = numbers.empty() ? 0 : numbers[0];
    fold_in(table.columns[sources[0]], values, [own = part(), shift](double, double seconds) {
      return calendar_part(own, seconds + shift);
    });
  } else if (!is_lookup(kind)) {
    for (size_t k = 0; k < sources.size(); ++k)
      fold_in_source(*this, k, table.columns[sources[k]], values);
  }
  for (double& value : values) value = std::isfinite(value) ? value : kMissing;
  return values;
}

void DerivedFeature::take_name(const Schema& columns, const std::string& output) {
  Texts names;
  for (const u32 column : sources) names.push_back(quoted_if_needed(columns.features[column].name));
  name = names[0];
  if (kind == FeatureKind::word) {
    name += " has " + quoted(phrase_name(phrases[0]));
  } else if (kind == FeatureKind::sum || kind == FeatureKind::product) {
    const char* symbols = kind == FeatureKind::sum ? "-+" : "/*";
    for (size_t k = 1; k < names.size(); ++k)
      name += std::string{' ', symbols[numbers[k] > 0], ' '} + names[k];
  } else if (kind == FeatureKind::centred) {
    name = names[1] + " - mean(" + names[1] + " by " + names[0] + ")";
  } else {
    name = feature_kind_names()[static_cast<size_t>(kind)] + "(" + join(names, ", ") + ")";
  }
  if (!output.empty()) name += " for " + quoted_if_needed(output);
}

}  // namespace vectorforge
