#include "training_set.hpp"

namespace vectorforge {

namespace {

size_t weighted_categories(const RankView& ranks, size_t feature, const Numbers& weights,
                           const Shard& shard) {
  Words seen(size_t{ranks.highest(feature)} + 1);
  const u32* column = ranks.data() + ranks.offset(feature);
  for (size_t row = 0; row < weights.size(); ++row)
    seen[column[row * ranks.stride()]] |= weights[row] > 0;
  seen = shard.all_sum(std::move(seen));
  return static_cast<size_t>(
      std::count_if(seen.begin() + 1, seen.end(), [](u64 shards) { return shards > 0; }));
}

std::vector<u32> ranked_columns(const Table& table, const Schema& schema, Ranked ranked) {
  std::vector<u32> columns;
  for (u32 j = 0; !table.sparse && j < table.width(); ++j) {
    if (ranked == Ranked::all || has_many_levels(schema.features[j])) columns.push_back(j);
  }
  return columns;
}

}  // namespace

TrainingSet::TrainingSet(const Table& x, const Schema& columns, const Labels& row_labels,
                         ThreadPool& pool, const Numbers& weights, Ranked ranked)
    : table(x),
      schema(columns),
      labels(row_labels),
      ranks(x, ranked_columns(x, columns, ranked), pool),
      has_many_(features()) {
  for (u32 j = 0; x.sparse && j < features(); ++j) {
    if (x.sparse->by_column()[j].indices.size > 0) filled_columns.push_back(j);
  }
  if (x.sparse && ranked == Ranked::all) sparse.emplace(*x.sparse, pool);
  for (size_t j = 0; j < features(); ++j) {
    if (!is_categorical(j)) continue;
    has_categories = true;
    if (!has_many_levels(schema.features[j])) continue;
    const Shard& shard = *labels.shard;
    if (!shard.is_whole()) ranks.extend(j, static_cast<u32>(schema.features[j].levels.size()));
    has_many_[j] =
        weights.empty() || weighted_categories(ranks.view(), j, weights, shard) > kFewCategories;
    if (has_many_[j]) many_category_features.push_back(static_cast<u32>(j));
  }
}

}  // namespace vectorforge
