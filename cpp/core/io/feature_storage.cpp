#include "feature_storage.hpp"

#include "container.hpp"

namespace vectorforge {

namespace {

constexpr size_t kMostDerivedFeatures = 1'000'000;

bool takes(const DerivedFeature& feature, size_t position, Kind kind) {
  if (is_calendar(feature.kind)) return is_temporal(kind);
  if (reads_words(feature.kind)) return kind == Kind::text || kind == Kind::category;
  return position < feature.labels() ? kind == Kind::category : !has_levels(kind);
}

bool has_its_shape(const DerivedFeature& feature) {
  const size_t sources = feature.sources.size(), numbers = feature.numbers.size();
  const Numbers& own = feature.numbers;
  switch (feature.kind) {
    case FeatureKind::word:
      return sources == 1 && own == Numbers{1};
    case FeatureKind::word_score:
      return sources == 1 && std::all_of(own.begin(), own.end(), is_exact_phrase_number);
    case FeatureKind::sum:
    case FeatureKind::product:
      return sources > 1 && numbers == sources && own[0] == 1 &&
             std::all_of(own.begin(), own.end(), [](double sign) { return std::fabs(sign) == 1; });
    case FeatureKind::direction:
      for (size_t k = 0; k + 1 < numbers; k += 4) {
        if (own[k] > own[k + 1]) return false;
      }
      return sources > 0 && numbers == 4 * sources;
    case FeatureKind::count:
      return sources == 1 && numbers > 0;
    case FeatureKind::effect:
      return (sources == 1 || sources == 2) && numbers > 0;
    case FeatureKind::centred:
      return sources == 2 && numbers > 0;
    default:
      return is_calendar(feature.kind) && sources == 1 &&
             (numbers == 0 || (numbers == 1 && std::fabs(own[0]) <= 2 * kSecondsInDay));
  }
}

void read_keys(ArrayReader& parts, const Schema& schema, DerivedFeature& feature) {
  const auto read_part = [&](size_t k) {
    return k < feature.labels() ? parts.index(schema.features[feature.sources[k]].levels.size() + 1)
                                : 0;
  };
  while (feature.keys.size() + 1 < feature.numbers.size()) {
    const DerivedFeature::Key key{read_part(0), read_part(1)};
    if (!feature.keys.empty() && key <= feature.keys.back()) parts.reject("is not in order");
    feature.keys.push_back(key);
  }
}

}  // namespace

void write_features(const FeatureMap& features, Record& record) {
  const auto add = [&](const std::string& name, auto value) {
    record.numbers("features." + name).push_back(static_cast<double>(value));
  };
  const auto add_all = [](const auto& values, auto& array) {
    array.insert(array.end(), values.begin(), values.end());
  };
  for (const DerivedFeature& feature : features.derived()) {
    record.texts("features.kind")
        .push_back(feature_kind_names()[static_cast<size_t>(feature.kind)]);
    record.texts("features.name").push_back(feature.name);
    add("sources", feature.sources.size()), add("numbers", feature.numbers.size());
    add_all(feature.sources, record.numbers("features.source"));
    add_all(feature.numbers, record.numbers("features.number"));
    add_all(feature.phrases, record.texts("features.phrase"));
    Numbers& parts = record.numbers("features.key");
    for (const auto& [first, second] : feature.keys) {
      parts.push_back(first);
      if (feature.labels() == 2) parts.push_back(second);
    }
  }
}

FeatureMap read_features(const Record& record, const Schema& schema) {
  const auto array = [&](const std::string& name) {
    return ArrayReader(record, "features." + name);
  };
  ArrayReader kinds = array("kind"), names = array("name"), source_counts = array("sources");
  ArrayReader number_counts = array("numbers"), sources = array("source"),
              numbers = array("number");
  ArrayReader phrases = array("phrase"), parts = array("key");
  if (kinds.remaining() > kMostDerivedFeatures) kinds.reject("has too many elements");
  std::vector<DerivedFeature> features;
  while (kinds.remaining()) {
    DerivedFeature feature{static_cast<FeatureKind>(kinds.choice(feature_kind_names())),
                           std::vector<u32>(source_counts.index(sources.remaining() + 1)),
                           Numbers(number_counts.index(numbers.remaining() + 1))};
    feature.name = names.text();
    for (double& number : feature.numbers) number = numbers.finite();
    if (!has_its_shape(feature)) kinds.reject("does not suit its sources and numbers");
    if (!features.empty() && is_searched(features.back().kind) && !is_searched(feature.kind))
      kinds.reject("is not in order");
    for (size_t k = 0; k < feature.sources.size(); ++k) {
      feature.sources[k] = sources.index(schema.features.size());
      if (!takes(feature, k, schema.features[feature.sources[k]].kind))
        sources.reject("is a column of another kind");
    }
    while (reads_words(feature.kind) && feature.phrases.size() < feature.numbers.size()) {
      if (feature.phrases.emplace_back(phrases.text()).empty()) phrases.reject("has an empty one");
    }
    if (is_lookup(feature.kind)) read_keys(parts, schema, feature);
    features.push_back(std::move(feature));
  }
  for (const ArrayReader* each :
       {&names, &source_counts, &number_counts, &sources, &numbers, &phrases, &parts})
    each->expect_end();
  return {schema, std::move(features)};
}

}  // namespace vectorforge
