#include "survey.hpp"

#include "../data/mode.hpp"
#include "../support/text.hpp"

#include <array>
#include <utility>

namespace vectorforge {

namespace {

bool is_temporal(Kind kind) { return kind == Kind::time || kind == Kind::date; }

void merge_feature(Feature& feature, const Feature& other) {
  if (other.kind == Kind::empty) return;
  if (feature.kind == Kind::empty) {
    feature = other;
  } else if (is_temporal(feature.kind) && is_temporal(other.kind)) {
    if (other.kind == Kind::time) feature.kind = Kind::time;
  } else if (feature.kind != other.kind) {
    throw InputError("column " + quoted(feature.name) +
                     " does not have the same type in all partitions; convert it to one type");
  } else if (feature.kind == Kind::category) {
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

}  // namespace

Schema merge_schemas(Schema a, const Schema& b) {
  const auto same_name = [](const Feature& x, const Feature& y) { return x.name == y.name; };
  if (!std::equal(a.features.begin(), a.features.end(), b.features.begin(), b.features.end(),
                  same_name)) {
    throw InputError("the partitions of X do not all have the same columns");
  }
  for (size_t j = 0; j < a.features.size(); ++j) merge_feature(a.features[j], b.features[j]);
  return a;
}

Representatives find_representatives(Examples partition, const Record& given) {
  const size_t rows = partition.table.rows;
  static const ParameterTable table{mode_parameter("auto")};
  Parameters parameters(table, given);
  // The weights may all be zero, since other partitions can have positive ones.
  Labels labels(std::move(partition.labels), rows, read_mode(parameters));
  const Target& target = labels.target();
  Numbers& weights = labels.weights;
  weights.resize(rows, 1);

  const bool classifies = target.is_classification();
  Numbers counts(std::max<size_t>(1, target.classes.size()));
  std::vector<std::array<Least, 5>> extremes(counts.size());
  for (u32 row = 0; row < rows; ++row) {
    const size_t group = classifies ? target.class_of[row] : 0;
    auto& [lightest, heaviest, lightest_positive, lowest, highest] = extremes[group];
    lightest.offer(weights[row], row), heaviest.offer(-weights[row], row);
    if (weights[row] == 0) continue;
    ++counts[group];
    lightest_positive.offer(weights[row], row);
    if (classifies) continue;
    lowest.offer(target.values()[row], row), highest.offer(-target.values()[row], row);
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
  return representatives;
}

}  // namespace vectorforge
