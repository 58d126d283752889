#include "derivation.hpp"

#include "../resampling/row_keys.hpp"
#include "../support/text.hpp"
#include "limits.hpp"

namespace vectorforge {

namespace {

bool has_text(const Schema& schema) {
  return std::any_of(schema.features.begin(), schema.features.end(),
                     [](const Feature& column) { return column.kind == Kind::text; });
}

void warn_of_unread_text(const FitContext& fit) {
  const std::string remedy =
      fit.extras.is_drop_in ? "use vectorforge's own classes with derive"
                            : "set derive to true to read its words, or to false to leave it out";
  for (size_t j = 0; j < fit.schema.features.size(); ++j) {
    const Feature& column = fit.schema.features[j];
    if (column.kind == Kind::text)
      fit.table.columns[j].host->warn("column " + quoted(column.name) +
                                      " is free text, which this model does not use; " + remedy);
  }
}

Derivation study_rows(const FitContext& fit, std::vector<u32>& studied) {
  ThreadPool pool(fit.runtime, fit.table.stored_cells());
  const size_t population = weighted_rows({fit.labels.weights}, fit.table.rows).size();
  studied = rows_to_study(fit.table, fit.labels, population, pool);
  const Table table = studied.size() == fit.table.rows ? fit.table : pick_rows(fit.table, studied);
  Labels labels = fit.labels.of_rows(studied);
  labels.merged_copies = fit.labels.merged_copies;
  FitContext own{table,          fit.schema,  labels, labels, fit.outcome,
                 fit.parameters, fit.runtime, {},     {}};
  if (fit.extras.validation) own.extras.validation.emplace();
  return derive_features(own, population);
}

}  // namespace

bool derives_features(Parameters& parameters) {
  if (!parameters.is_word("derive", "auto")) return parameters.flag("derive");
  return boosts_automatically(parameters);
}

std::vector<u32> rows_to_study(const Table& table, const Labels& labels, size_t population,
                               ThreadPool& pool) {
  const std::vector<u32> rows = weighted_rows({labels.weights}, table.rows);
  if (population < kRowsToSample) return rows;
  const std::vector<RowKey> keys = row_keys(table, labels, rows, pool);
  std::vector<u32> sample;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (Random(keys[i].x ^ keys[i].y).below(population) < kSampledRows) sample.push_back(rows[i]);
  }
  return sample;
}

std::optional<DerivedTables> derive_tables(FitContext& fit, bool extends_schema) {
  Derivation derivation;
  std::vector<u32> studied;
  const bool derives = derives_features(fit.parameters);
  if (const Model* earlier = fit.extras.earlier) {
    // A forest whose columns have changed is about to be refused.
    if (extends_schema || earlier->schema.features == fit.schema.features) {
      const FeatureMap kept = earlier->ensemble.features.relabelled(earlier->schema, fit.schema);
      for (const DerivedFeature& each : kept.derived()) derivation.features.push_back({each});
    }
  } else if (derives) {
    derivation = study_rows(fit, studied);
  } else if (fit.parameters.is_word("derive", "auto")) {
    warn_of_unread_text(fit);
  }
  const std::vector<LearnedFeature>& features = derivation.features;
  if (features.empty() && !has_text(fit.schema)) return std::nullopt;

  DerivedTables tables(fit.schema, map_of(features, fit.schema), [&](const FeatureMap& map) {
    Table table = fit.table;
    append_features(map, features, studied, 0, table);
    return table;
  });
  for (size_t k = 0; k < derivation.folds.size(); ++k) {
    const Fold& fold = derivation.folds[k];
    tables.folds.push_back({pick(studied, fold.training), pick(studied, fold.held_out)});
    std::vector<Numbers> columns;
    for (const Numbers& values : derivation.by_fold[k]) {
      Numbers& column = columns.emplace_back(fit.table.rows, kMissing);
      for (size_t i = 0; i < studied.size(); ++i) column[studied[i]] = values[i];
    }
    FeatureTable own = *tables.simple;
    own.append(std::move(columns));
    tables.by_fold.push_back(std::move(own.table));
  }
  return tables;
}

}  // namespace vectorforge
