#include "study.hpp"

#include "../support/decimal.hpp"

#include <numeric>

namespace vectorforge {

namespace {

constexpr size_t kFolds = 5;

void standardise(Numbers& values, const Numbers& weights) {
  const double count = static_cast<double>(values.size());
  double mean = 0, variance = 0;
  for (size_t row = 0; row < values.size(); ++row) mean += weights[row] / count * values[row];
  for (size_t row = 0; row < values.size(); ++row)
    values[row] -= mean, variance += weights[row] / count * values[row] * values[row];
  const double deviation = std::sqrt(variance);
  for (double& value : values)
    value = deviation > 0 && deviation < kInfinity ? value / deviation : 0;
}

}  // namespace

Study::Study(Table cells, const Schema& columns, Labels row_labels, const BoostingRequest& boosting,
             Worker& worker)
    : table(std::move(cells)), schema(columns), labels(std::move(row_labels)), request(boosting) {
  make_columns(table);
  const Weights given = labels.canonical_weights();
  ScoredRows start = scored_rows(labels);
  const double mean_weight = total_weight(start, given) / static_cast<double>(rows());
  for (size_t row = 0; row < rows(); ++row) weights.push_back(given[row] / mean_weight);

  const std::unique_ptr<Objective> objective = request.make_objective();
  set_scores(*objective, start, objective->initial_scores(start, given, worker));
  refresh(*objective, start, given, worker);
  take_residuals(*objective, start);
}

void Study::take_residuals(const Objective& objective, const ScoredRows& scored) {
  residuals.clear();
  std::vector<GradientPair> pairs(rows());
  for (size_t k = 0; k < objective.outputs(); ++k) {
    objective.gradients(scored, k, {0, rows()}, pairs.data());
    Numbers& own = residuals.emplace_back();
    for (const GradientPair& pair : pairs) own.push_back(-pair.gradient);
    standardise(own, weights);
  }
}

Study Study::of_rows(const std::vector<u32>& rows, Worker& worker) const {
  return {pick_rows(table, rows), schema, labels.of_rows(rows), request, worker};
}

std::string Study::output_name(size_t output) const {
  if (residuals.size() == 1) return "";
  return labels.target().is_classification()
             ? labels.target().classes.label(output)
             : format_number(request.objective->quantiles()[output]);
}

std::vector<Fold> cross_fitting_folds(const Labels& labels, const std::vector<u32>& rows,
                                      Random random, Worker& worker) {
  const auto deal = [&](const Labels& by, const std::vector<u32>& dealt) {
    return Folds(by, weights_of(dealt, {}, by.rows), kFolds, kFolds, Dealing::stratified, random,
                 worker)
        .all();
  };
  if (rows.size() < 2) throw TooFewRows("cross-fitting needs two rows");
  std::vector<Fold> folds = deal(labels, rows);
  if (folds.empty()) throw TooFewRows("cross-fitting needs two groups");
  if (labels.times.empty()) return folds;
  // Rows that all have one time have none before them.
  if (folds[0].training.empty()) folds.erase(folds.begin());
  std::vector<u8> is_held_out(labels.rows);
  for (const Fold& fold : folds) {
    for (const u32 row : fold.held_out) is_held_out[row] = 1;
  }
  std::vector<u32> earliest;
  std::copy_if(rows.begin(), rows.end(), std::back_inserter(earliest),
               [&](u32 row) { return !is_held_out[row]; });
  Labels timeless = labels;
  timeless.times = {};
  for (Fold& fold : cross_fitting_folds(timeless, earliest, random, worker))
    folds.push_back(std::move(fold));
  return folds;
}

std::vector<u32> all_rows(size_t count) {
  std::vector<u32> rows(count);
  std::iota(rows.begin(), rows.end(), 0u);
  return rows;
}

}  // namespace vectorforge
