#include "shared_features.hpp"

#include "../io/feature_storage.hpp"

namespace vectorforge {

static std::string values_name(size_t feature) { return "values." + std::to_string(feature); }

Record SharedFeatures::pack(const std::vector<LearnedFeature>& features, const Schema& columns,
                            const Numbers& studied) {
  Record packed;
  for (size_t k = 0; k < features.size(); ++k) packed.numbers(values_name(k)) = features[k].values;
  write_features(map_of(features, columns), packed);
  packed.numbers("studied") = studied;
  return packed;
}

SharedFeatures::SharedFeatures(const Record& packed, const Schema& columns)
    : map_(read_features(packed, columns)), studied_(packed.numbers_in("studied")) {
  for (const DerivedFeature& each : map_.derived())
    learned_.push_back({each, packed.numbers_in(values_name(learned_.size()))});
}

size_t SharedFeatures::stored_values() const {
  size_t count = 0;
  for (const LearnedFeature& each : learned_) count += each.values.size();
  return count;
}

void SharedFeatures::append_to(Table& partition, size_t first_row) const {
  const auto start = static_cast<double>(first_row);
  const auto first = std::lower_bound(studied_.begin(), studied_.end(), start),
             last = std::lower_bound(first, studied_.end(),
                                     start + static_cast<double>(partition.rows));
  std::vector<u32> rows;
  for (auto row = first; row != last; ++row) rows.push_back(static_cast<u32>(*row - start));
  append_features(map_, learned_, rows, static_cast<size_t>(first - studied_.begin()), partition);
}

}  // namespace vectorforge
