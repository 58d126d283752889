#include "observations.hpp"

#include "../support/radix_sort.hpp"
#include "../support/random.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// Mixes the columns with many categories, or else the others, into each row's hash.
void hash_columns(const TrainingSet& data, bool many, const std::vector<u32>& rows,
                  std::vector<u64>& hashes, Worker& worker) {
  const RankView ranks = data.ranks.view();
  for (size_t i = 0; i < rows.size(); ++i) {
    const u32* row = ranks.data() + rows[i] * ranks.stride();
    for (size_t j = 0; j < data.features(); ++j) {
      if (data.has_many_categories(j) == many)
        hashes[i] = Random(hashes[i] + row[ranks.offset(j)]).next();
    }
    worker.tick(data.features());
  }
}

// Calls visit(items) for each set of equal hashes. An item's index is a position in `hashes`.
template <class Visit>
void for_each_run(const std::vector<u64>& hashes, Visit visit) {
  std::vector<u64> items(hashes.size()), spare(hashes.size());
  for (size_t i = 0; i < hashes.size(); ++i) items[i] = keyed(static_cast<u32>(hashes[i] >> 32), i);
  const Span<u64> order{radix_sort(items.data(), spare.data(), hashes.size(), 32), hashes.size()};
  const auto hash_of = [&](u64 item) { return hashes[index_of(item)]; };
  for (size_t first = 0, last = 0; first < order.size; first = last) {
    while (last < order.size && key_of(order[last]) == key_of(order[first])) ++last;
    // Rows that share half of a hash by chance are moved behind this run.
    const auto is_equal = [&, hash = hash_of(order[first])](u64 item) {
      return hash_of(item) == hash;
    };
    last = static_cast<size_t>(std::partition(&order[first], order.data + last, is_equal) -
                               order.data);
    visit(order.first(last).after(first));
  }
}

}  // namespace

std::shared_ptr<const Observations> find_observations(const TrainingSet& data,
                                                      const Weights& weights,
                                                      bool has_class_weights, Worker& worker) {
  if (!weights.whole || data.many_category_features.empty()) return nullptr;
  const std::vector<u32> rows = weighted_rows(weights, data.table.rows);
  std::vector<u64> hashes(rows.size());
  hash_columns(data, false, rows, hashes, worker);
  size_t coarse_rows = 0;
  for_each_run(hashes, [&](Span<u64>) { ++coarse_rows; });
  if (coarse_rows == rows.size()) return nullptr;
  hash_columns(data, true, rows, hashes, worker);
  for (const Target& target : data.labels.targets) {
    for (size_t i = 0; i < rows.size(); ++i)
      hashes[i] = Random(hashes[i] ^ bit_cast<u64>(target.at(rows[i]) + 0.0)).next();
  }

  auto observations = std::make_shared<Observations>(data.table.rows);
  size_t distinct = 0;
  for_each_run(hashes, [&](Span<u64> run) {
    i64 total = 0;
    for (const u64 item : run) total += static_cast<i64>(weights[rows[index_of(item)]]);
    for (const u64& item : run) (*observations)[rows[index_of(item)]] = {total, &item == run.data};
    ++distinct;
  });
  if (2 * coarse_rows >= distinct) return observations;
  if (has_class_weights) return nullptr;

  // A factor that all weights share is their unit, and not a number of copies.
  i64 unit = 0;
  for (const u32 row : rows) unit = std::gcd(unit, static_cast<i64>(weights[row]));
  for (const u32 row : rows) (*observations)[row] = {unit, static_cast<i64>(weights[row]) / unit};
  return observations;
}

}  // namespace vectorforge
