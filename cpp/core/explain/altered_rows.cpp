#include "altered_rows.hpp"

#include "../model/fallbacks.hpp"

namespace vectorforge {

AlteredRows::AlteredRows(const Model& model, Table table)
    : model_(model), table_(std::move(table)) {
  if (table_.rows == 0) throw InputError("X has no rows");
  model.schema.bind(table_);
  model.schema.warn_of_unseen_labels(table_,
                                     [&](size_t j) { return needs_known_labels(model, j); });
  model.ensemble.features.derive(table_);
}

Numbers AlteredRows::column(size_t index) const {
  Numbers values(rows());
  if (!table_.sparse) return table_.columns[index].read(0, rows(), values.data()), values;
  const SparseLine line = table_.sparse->by_column()[index];
  for (size_t k = 0; k < line.indices.size; ++k) values[line.indices[k]] = line.values[k];
  return values;
}

Numbers AlteredRows::predict(const std::vector<Change>& changes, Output output,
                             const Numbers& offsets, Worker& worker) const {
  const Ensemble& ensemble = model_.ensemble;
  GridReader reader(table_, model_.used_features);
  for (const auto& [column, values, step] : changes) reader.replace(column, values, step);
  Numbers results(rows() * output_width(ensemble, output, ensemble.rounds()));
  const Matrix out{results.data(), 1, rows()};
  const Runtime alone{1, [&] { worker.tick(work()); }, {}};
  vectorforge::predict(ensemble, reader, rows(), model_.feature_count(), output, ensemble.rounds(),
                       alone, out, {offsets.empty() ? nullptr : offsets.data()});
  const size_t features = model_.feature_count();
  apply_fallbacks(ensemble, reader, rows(), features, model_.used_features, results.size() / rows(),
                  out, [&](const FallbackRows& taken, Matrix own) {
                    const Ensemble& other = *taken.fallback.ensemble;
                    const Numbers picked = taken.pick(offsets);
                    vectorforge::predict(other, GridReader(taken.grid), taken.rows.size(), features,
                                         output, other.rounds(), alone, own,
                                         {picked.empty() ? nullptr : picked.data()});
                  });
  worker.tick(work());
  return results;
}

}  // namespace vectorforge
