#include "training_set.hpp"

namespace vectorforge {

namespace {

size_t weighted_categories(const RankView& ranks, size_t feature, const Numbers& weights) {
  std::vector<u8> seen(size_t{ranks.highest(feature)} + 1);
  const u32* column = ranks.data() + ranks.offset(feature);
  for (size_t row = 0; row < weights.size(); ++row)
    seen[column[row * ranks.stride()]] |= weights[row] > 0;
  return static_cast<size_t>(std::count(seen.begin() + 1, seen.end(), 1));
}

}  // namespace

TrainingSet::TrainingSet(const Table& x, const Schema& columns, const Labels& row_labels,
                         ThreadPool& pool, const Numbers& weights)
    : table(x), schema(columns), labels(row_labels), ranks(x, pool), has_many_(features()) {
  for (size_t j = 0; j < features(); ++j) {
    if (!is_categorical(j)) continue;
    has_categories = true;
    has_many_[j] =
        schema.features[j].levels.size() > kFewCategories &&
        (weights.empty() || weighted_categories(ranks.view(), j, weights) > kFewCategories);
  }
}

}  // namespace vectorforge
