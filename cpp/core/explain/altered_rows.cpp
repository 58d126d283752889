#include "altered_rows.hpp"

#include "../model/fallbacks.hpp"
#include "../model/phrase_index.hpp"

namespace vectorforge {

AlteredRows::AlteredRows(const Model& model, Table table)
    : model_(model), table_(std::move(table)) {
  if (table_.rows == 0) throw InputError("X has no rows");
  model.schema.bind(table_);
  model.schema.warn_of_unseen_labels(table_,
                                     [&](size_t j) { return needs_known_labels(model, j); });
  model.ensemble.features.derive(table_);
  if (!model.ensemble.features.is_identity()) make_columns(table_);
}

Numbers AlteredRows::column(size_t index) const {
  Numbers values(rows());
  if (!table_.sparse) return table_.columns[index].read(0, rows(), values.data()), values;
  const SparseLine line = table_.sparse->by_column()[index];
  for (size_t k = 0; k < line.indices.size; ++k) values[line.indices[k]] = line.values[k];
  return values;
}

std::vector<Numbers> AlteredRows::derive(const std::vector<Change>& changes) const {
  const FeatureMap& features = model_.ensemble.features;
  if (features.is_identity()) return {};
  // Copying a column copies its labels, so the unchanged ones that only words read are left out.
  Table altered{rows(), std::vector<Column>(features.first_derived()), {}};
  for (const DerivedFeature& feature : features.derived()) {
    for (const u32 j : feature.sources) {
      if (!reads_words(feature.kind) && !altered.columns[j].data)
        altered.columns[j] = table_.columns[j];
    }
  }
  std::vector<u32> changed;
  for (const auto& [j, values, step, shuffled] : changes) {
    Column& column = altered.columns[changed.emplace_back(j)];
    if (!features.reads_words_of(j)) {
      column = number_column(values, static_cast<std::ptrdiff_t>(step * sizeof(double)));
    } else if (shuffled) {
      column = pick_rows({rows(), {table_.columns[j]}, {}}, *shuffled).columns[0];
    } else {
      const std::string& label = model_.schema.features[j].levels[static_cast<size_t>(*values)];
      column = constant_text_column(label, *values);
    }
  }
  return features.compute(altered, &changed);
}

Numbers AlteredRows::predict(const std::vector<Change>& changes, Output output,
                             const Numbers& offsets, Worker& worker) const {
  const Ensemble& ensemble = model_.ensemble;
  GridReader reader(table_, model_.used_features);
  for (const Change& change : changes) reader.replace(change.column, change.values, change.step);
  const std::vector<Numbers> derived = derive(changes);
  for (size_t k = 0; k < derived.size(); ++k) {
    if (!derived[k].empty())
      reader.replace(static_cast<u32>(ensemble.features.first_derived() + k), derived[k].data(), 1);
  }
  Numbers results(rows() * output_width(ensemble, output, ensemble.rounds()));
  const Matrix out{results.data(), 1, rows()};
  const Runtime alone{1, [&] { worker.tick(work()); }, {}};
  vectorforge::predict(ensemble, reader, rows(), model_.feature_count(), output, ensemble.rounds(),
                       alone, out, {offsets.empty() ? nullptr : offsets.data()});
  const size_t features = model_.feature_count();
  apply_fallbacks(ensemble, reader, rows(), features, model_.used_features, results.size() / rows(),
                  out, [&](const FallbackRows& taken, Matrix own) {
                    const Ensemble& other = *taken.fallback.ensemble;
                    const Numbers picked = pick(offsets, taken.rows);
                    vectorforge::predict(other, GridReader(taken.grid), taken.rows.size(), features,
                                         output, other.rounds(), alone, own,
                                         {picked.empty() ? nullptr : picked.data()});
                  });
  worker.tick(work());
  return results;
}

}  // namespace vectorforge
