#include "proposing.hpp"

#include "../data/training_set.hpp"

namespace vectorforge {

namespace {

// How many of the most important columns take part: numbers in pairs, in a direction and centred,
// and categories.
constexpr size_t kPaired = 10, kInDirection = 32, kCentred = 4, kCategories = 6;
// A feature that is fitted to y comes once for each output, so it is not proposed for more.
constexpr size_t kMostOutputs = 8;
// Among fewer categories, a tree finds the groups by itself.
constexpr size_t kLeastGroups = 5;
constexpr size_t kRowsCompared = 400;
constexpr double kLeastDiscord = 0.03;  // the share of pairs of rows that are put in another order

// The columns of such a kind that stand out, the most important first.
template <class IsWanted>
std::vector<u32> leading_columns(const Study& study, const Importance& importance, size_t most,
                                 IsWanted is_wanted) {
  std::vector<u32> columns;
  for (u32 j = 0; j < importance.gains.size(); ++j) {
    if (importance.gains[j] > importance.luck && is_wanted(study.schema.features[j]))
      columns.push_back(j);
  }
  std::stable_sort(columns.begin(), columns.end(),
                   [&](u32 a, u32 b) { return importance.gains[a] > importance.gains[b]; });
  columns.resize(std::min(columns.size(), most));
  std::sort(columns.begin(), columns.end());
  return columns;
}

// Whether two features put rows in nearly the same or the opposite order, or in none at all.
bool are_in_step(const Numbers& values, const Numbers& others) {
  double alike = 0, opposite = 0;
  for (size_t i = 0, k = values.size() / 2; i < values.size(); ++i, k = (k + 1) % values.size()) {
    const double agreement = (values[i] - values[k]) * (others[i] - others[k]);
    alike += agreement > 0, opposite += agreement < 0;
  }
  return std::min(alike, opposite) <= kLeastDiscord * (alike + opposite);
}

// Such a feature would add nothing to that column, and take a part of its credit.
bool mirrors_a_source(const DerivedFeature& feature, const Table& few) {
  const Numbers values = feature.compute(few);
  return std::any_of(feature.sources.begin(), feature.sources.end(), [&](u32 column) {
    return are_in_step(values, read_all(few.columns[column], few.rows));
  });
}

void propose_arithmetic(const Study& study, const Importance& importance,
                        std::vector<Proposal>& all) {
  const std::vector<u32> columns =
      leading_columns(study, importance, kPaired, [](const Feature& column) {
        return column.kind == Kind::number || column.kind == Kind::duration ||
               is_temporal(column.kind);
      });
  Table few =
      pick_rows(study.table, some_rows(all_rows(study.rows()), kRowsCompared, study.request.seed));
  make_columns(few);
  const auto propose = [&](FeatureKind kind, u32 a, u32 b, double sign) {
    const DerivedFeature feature{kind, {a, b}, {1, sign}};
    if (!mirrors_a_source(feature, few)) all.push_back({feature});
  };
  const auto has_zero = [&](u32 column) {
    const Numbers values = read_all(few.columns[column], few.rows);
    return std::count(values.begin(), values.end(), 0.0) > 0;
  };
  for (size_t i = 0; i < columns.size(); ++i) {
    for (size_t k = i + 1; k < columns.size(); ++k) {
      const u32 a = columns[i], b = columns[k];
      const size_t times = size_t{is_temporal(study.schema.features[a].kind)} +
                           is_temporal(study.schema.features[b].kind);
      if (times == 2) propose(FeatureKind::sum, b, a, -1);
      if (times > 0) continue;
      propose(FeatureKind::sum, a, b, 1), propose(FeatureKind::sum, a, b, -1);
      propose(FeatureKind::product, a, b, 1);
      has_zero(b) && !has_zero(a) ? propose(FeatureKind::product, b, a, -1)
                                  : propose(FeatureKind::product, a, b, -1);
    }
  }
}

}  // namespace

std::vector<Proposal> propose_features(const Study& study, const Importance& importance) {
  std::vector<Proposal> all;

  const auto for_each_output = [&](FeatureKind kind, const std::vector<u32>& sources) {
    for (size_t k = 0; study.residuals.size() <= kMostOutputs && k < study.residuals.size(); ++k)
      all.push_back({{kind, sources}, k});
  };
  const auto is_number = [](const Feature& column) { return column.kind == Kind::number; };
  const auto is_category = [](const Feature& column) { return column.kind == Kind::category; };
  propose_arithmetic(study, importance, all);
  // A direction has a test of its own, which also finds slopes that are too weak for trees.
  const std::vector<u32> numbers =
      leading_columns(study, {importance.gains, 0}, kInDirection, is_number);
  if (numbers.size() > 1) for_each_output(FeatureKind::direction, numbers);

  const std::vector<u32> categories = leading_columns(study, importance, kCategories, is_category);
  for (size_t i = 0; i < categories.size(); ++i) {
    const u32 a = categories[i];
    const Feature& column = study.schema.features[a];
    if (has_many_levels(column)) {
      all.push_back({{FeatureKind::count, {a}}});
      for_each_output(FeatureKind::effect, {a});
    }
    for (size_t k = i + 1; k < categories.size(); ++k)
      for_each_output(FeatureKind::effect, {a, categories[k]});
    if (column.levels.size() < kLeastGroups) continue;
    for (const u32 b : leading_columns(study, importance, kCentred, is_number))
      all.push_back({{FeatureKind::centred, {a, b}}});
  }
  return all;
}

}  // namespace vectorforge
