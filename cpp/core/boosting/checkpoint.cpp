#include "checkpoint.hpp"

#include "../resampling/row_keys.hpp"

namespace vectorforge {

namespace {

struct Hash {
  void add(u64 word) { value = Random(value ^ word).next(); }
  void add(double number) { add(bit_cast<u64>(number)); }
  void add(u32 row) { add(u64{row}); }
  void add(const std::string& text) { add(u64{std::hash<std::string>()(text)}); }
  void add(const RowKey& key) { add(key.x), add(key.y); }
  template <class T>
  void add(const std::vector<T>& items) {
    add(u64{items.size()});
    for (const T& item : items) add(item);
  }

  void add_rows(const Table& table, const Labels& labels, ThreadPool& pool) {
    std::vector<u32> rows(table.rows);
    std::iota(rows.begin(), rows.end(), 0u);
    add(row_keys(table, labels, rows, pool)), add(labels.weights);
  }

  u64 value = 0;
};

}  // namespace

u64 hash_inputs(const FitContext& fit, const Fold& fold, const ValidationSet* validation,
                ThreadPool& pool) {
  Hash hash;
  hash.add_rows(fit.table, fit.labels, pool);
  if (validation) hash.add_rows(validation->table, validation->labels, pool);
  hash.add(fold.training), hash.add(fold.held_out);
  for (const Feature& feature : fit.schema.features) hash.add(feature.levels);
  const Record parameters = fit.parameters.stored();
  for (const auto& [name, array] : parameters.entries) {
    if (name == "ntrees" || name == "learning_rate") continue;
    hash.add(name);
    std::visit([&](const auto& values) { hash.add(values); }, array);
  }
  return hash.value;
}

}  // namespace vectorforge
