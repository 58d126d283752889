#include "altered_rows.hpp"

#include "../model/fallbacks.hpp"
#include "../model/phrase_index.hpp"
#include "../model/rescoring.hpp"

#include <numeric>

namespace vectorforge {

AlteredRows::AlteredRows(const Model& model, Table table)
    : model_(model), table_(std::move(table)) {
  if (table_.rows == 0) throw InputError("X has no rows");
  model.keep_compiled_trees();
  model.bind(table_);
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

AlteredRows AlteredRows::part(size_t first, size_t count) const {
  std::vector<u32> rows(count);
  std::iota(rows.begin(), rows.end(), static_cast<u32>(first));
  AlteredRows copy(*this, rows);
  if (!model_.ensemble.features.is_identity()) make_columns(copy.table_);
  return copy;
}

AlteredRows::View AlteredRows::view(const std::vector<Change>& changes) const {
  View view{derive(changes), {}, GridReader(table_, model_.used_features)};
  const auto replace = [&](size_t feature, const double* values, size_t step) {
    view.reader.replace(view.changed_features.emplace_back(feature), values, step);
  };
  for (const Change& change : changes) replace(change.column, change.values, change.step);
  for (size_t k = 0; k < view.derived.size(); ++k) {
    if (!view.derived[k].empty())
      replace(model_.ensemble.features.first_derived() + k, view.derived[k].data(), 1);
  }
  return view;
}

Numbers AlteredRows::make_results(Output output) const {
  return Numbers(rows() * output_width(model_.ensemble, output, model_.ensemble.rounds()));
}

void AlteredRows::predict_main(const View& view, Output output, const Numbers& offsets,
                               Numbers& results, Worker& worker) const {
  const Runtime alone{1, [&] { worker.tick(work()); }, {}};
  vectorforge::predict(model_.ensemble, view.reader, rows(), model_.feature_count(), output,
                       model_.ensemble.rounds(), alone, {results.data(), 1, rows()},
                       {offsets.empty() ? nullptr : offsets.data()});
  worker.tick(work());
}

void AlteredRows::predict_fallbacks(const View& view, Output output, const Numbers& offsets,
                                    Numbers& results, Worker& worker) const {
  const Runtime alone{1, [&] { worker.tick(work()); }, {}};
  const size_t features = model_.feature_count();
  apply_fallbacks(model_.ensemble, view.reader, rows(), features, model_.used_features,
                  results.size() / rows(), {results.data(), 1, rows()},
                  [&](const FallbackRows& taken, Matrix own) {
                    const Ensemble& other = *taken.fallback.ensemble;
                    const Numbers picked = pick(offsets, taken.rows);
                    vectorforge::predict(other, GridReader(taken.grid), taken.rows.size(), features,
                                         output, other.rounds(), alone, own,
                                         {picked.empty() ? nullptr : picked.data()});
                  });
}

Numbers AlteredRows::predict(const std::vector<Change>& changes, Output output,
                             const Numbers& offsets, Worker& worker) const {
  const View altered = view(changes);
  Numbers results = make_results(output);
  predict_main(altered, output, offsets, results, worker);
  predict_fallbacks(altered, output, offsets, results, worker);
  return results;
}

std::vector<Numbers> AlteredRows::predict_series(const std::vector<std::vector<Change>>& series,
                                                 Output output, Worker& worker) const {
  std::vector<std::optional<View>> views(series.size());
  std::vector<Numbers> results(series.size());
  worker.pool.for_each(worker, series.size(), [&](Worker&, size_t k) {
    views[k] = view(series[k]), results[k] = make_results(output);
  });
  std::vector<Variant> variants;
  for (size_t k = 0; k < series.size(); ++k)
    variants.push_back({views[k]->reader, {results[k].data(), 1, rows()}});
  const bool is_done =
      rescore(model_.ensemble, variants, views[0]->changed_features, rows(), output, worker);
  worker.pool.for_each(worker, series.size(), [&](Worker& helper, size_t k) {
    if (!is_done) predict_main(*views[k], output, {}, results[k], helper);
    predict_fallbacks(*views[k], output, {}, results[k], helper);
  });
  return results;
}

}  // namespace vectorforge
