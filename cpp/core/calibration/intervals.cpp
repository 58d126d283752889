#include "intervals.hpp"

#include "../automatic/blend.hpp"
#include "../automatic/candidates.hpp"
#include "../data/mode.hpp"
#include "../model/intervals.hpp"
#include "../objectives/registry.hpp"
#include "../resampling/draw.hpp"
#include "../resampling/groups.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// More rows than this would add time, and little else.
constexpr size_t kMostCalibrationRows = 50'000;
// The spread is at least about this share of its mean, so that no row's interval has no width.
constexpr double kLeastSpread = 0.02;
constexpr Effort kSpreadEffort{{150, {10, 0.002}}, 2, 1};

std::vector<u32> calibration_rows(const Weights& weights, const Numbers& unseen, Random random) {
  std::vector<u32> rows = weighted_rows(weights, unseen.size());
  rows.erase(
      std::remove_if(rows.begin(), rows.end(), [&](u32 row) { return std::isnan(unseen[row]); }),
      rows.end());
  if (rows.size() < 2) {
    throw TooFewRows(
        "intervals need at least 2 rows that some trees did not see; give more rows or trees");
  }
  return some_rows(std::move(rows), kMostCalibrationRows, random);
}

double finite_error(double error) {
  if (!std::isfinite(error)) throw InputError("an error is too large for a float; rescale y");
  return error;
}

// The size of each error over the mean size, which a Poisson booster can learn whatever the unit.
Numbers relative_sizes(const Numbers& errors) {
  double mean = 0;
  for (const double error : errors) mean += std::fabs(error) / static_cast<double>(errors.size());
  Numbers sizes;
  for (const double error : errors)
    sizes.push_back(mean > 0 ? std::fabs(error) / mean + kLeastSpread : 1);
  return sizes;
}

// An extreme that several rows share, such as the end of a rating scale, is taken for a limit of y.
// So is 0 if no y is negative.
void find_limits(const Target& target, const Weights& weights, size_t count, IntervalModel& model) {
  const std::vector<u32> rows = weighted_rows(weights, count);
  const auto [low, high] = value_range(target.values(), {rows.data(), rows.size()});
  const auto is_common = [&](double value) {
    const auto has_it = [&](u32 row) { return target.values()[row] == value; };
    const auto found = static_cast<size_t>(std::count_if(rows.begin(), rows.end(), has_it));
    return found >= std::max<size_t>(5, rows.size() / 200);
  };
  model.lowest = is_common(low) ? low + 0.0 : low >= 0 ? 0 : -kInfinity;
  model.highest = is_common(high) ? high + 0.0 : kInfinity;
}

// Errors differ from one span of time to the next, and the span to come is a single one. So each
// tail reaches as far as it does in the worst of up to four spans. The level of y can also move on
// in either direction, so both tails then reach further by half the distance between the medians of
// the spans.
void widen_for_drift(const std::vector<std::pair<double, double>>& sample,
                     const std::vector<u32>& rows, const Numbers& times, QuantileFunction& errors,
                     Worker& worker) {
  std::vector<u32> order(rows.size());
  std::iota(order.begin(), order.end(), 0u);
  std::stable_sort(order.begin(), order.end(),
                   [&](u32 a, u32 b) { return times[rows[a]] < times[rows[b]]; });
  const size_t spans = std::clamp<size_t>(rows.size() / 200, 1, 4);
  double lowest = kInfinity, highest = -kInfinity;
  for (size_t k = 0; k < spans; ++k) {
    std::vector<std::pair<double, double>> own;
    for (size_t i = rows.size() * k / spans; i < rows.size() * (k + 1) / spans; ++i)
      own.push_back(sample[order[i]]);
    const QuantileFunction span = QuantileFunction::of(std::move(own), worker);
    for (size_t i = 0; i < errors.levels.size(); ++i) {
      const double value = span.at(errors.levels[i]);
      if ((value < errors.values[i]) == (errors.levels[i] < 0.5)) errors.values[i] = value;
    }
    lowest = std::min(lowest, span.at(0.5)), highest = std::max(highest, span.at(0.5));
  }
  for (size_t i = 0; i < errors.levels.size(); ++i)
    errors.values[i] += (errors.levels[i] - 0.5) * (highest - lowest);
}

// `given` and `all` are the rows that `unseen` predicts: the fit's own, or its validation set.
IntervalModel fit_intervals(const FitContext& fit, const Table& given, const Labels& all,
                            const Numbers& unseen) {
  ThreadPool pool(fit.runtime, 64 * fit.table.stored_cells());
  const Random seed = Random(fit.parameters.integer("seed")).derive(Purpose::calibration);
  const Weights all_weights = Weights::from(all.weights);
  const std::vector<u32> rows = calibration_rows(all_weights, unseen, seed);
  Numbers predictions, errors, weights;
  for (const u32 row : rows) {
    predictions.push_back(unseen[row]), weights.push_back(all_weights[row]);
    errors.push_back(finite_error(all.target().values()[row] - unseen[row]));
  }

  Table table = pick_rows(given, rows);
  // Trees cannot be grown on a validation set's unseen labels, so those count as missing.
  for (Column& column : table.columns) {
    if (has_levels(column.kind))
      std::replace(column.recode.begin(), column.recode.end(), kUnseenLevel, kMissing);
  }
  const FeatureMap features = FeatureMap().with_prediction(fit.schema);
  append_columns(table, {predictions});
  make_columns(table);
  const Schema schema = features.describe_all(fit.schema);
  const Numbers sizes = relative_sizes(errors);
  Labels labels({{Role::target, number_column(sizes.data()), rows.size()},
                 {Role::weight, number_column(weights.data()), rows.size()}},
                rows.size(), Mode::regression);
  // Related rows have alike errors, which the spread must not be credited with predicting.
  Numbers related = related_rows(all, rows);
  if (std::adjacent_find(related.begin(), related.end(), std::not_equal_to()) != related.end())
    labels.groups = std::move(related);
  BoostingProblem problem(
      table, schema, labels, [&] { return make_objective("poisson", labels.target()); }, kMaxBins,
      seed, pool);
  const Holdout holdout(problem, problem.folds(4, 4, pool.caller()));
  const std::vector<Trial> trials = spread_trials(problem, pool.caller());
  pool.expect_trees(kSpreadEffort.most_trees(trials.size(), holdout.parts.size()));
  const Choice choice = choose_boosters(problem, trials, holdout, kSpreadEffort, pool.caller());

  // Each error is divided by a spread that was predicted without it.
  const Numbers spreads = holdout.predictions(problem, choice.scores, pool.caller());
  std::vector<std::pair<double, double>> sample;
  for (size_t i = 0; i < rows.size(); ++i)
    sample.emplace_back(finite_error(errors[i] / spreads[i]), weights[i]);
  IntervalModel model;
  History history(*problem.objective, {});
  Ensemble spread = grow_boosters(problem, choice, nullptr, history, pool.caller());
  spread.features = features;
  model.spread = std::make_shared<const Ensemble>(std::move(spread));
  model.errors = QuantileFunction::of(sample, pool.caller());
  if (!all.times.empty()) widen_for_drift(sample, rows, all.times, model.errors, pool.caller());
  find_limits(fit.target(), Weights::from(fit.labels.weights), fit.table.rows, model);
  return model;
}

// The column that most likely says when a row was observed: of those with at least two dates, the
// one that reaches furthest, with its last date.
std::optional<std::pair<u32, double>> find_date_column(const FitContext& fit) {
  std::optional<std::pair<u32, double>> found;
  for (u32 j = 0; j < fit.schema.features.size(); ++j) {
    if (!is_temporal(fit.schema.features[j].kind)) continue;
    double first = kInfinity, last = -kInfinity;
    for (const u32 row : weighted_rows({fit.labels.weights}, fit.table.rows)) {
      const double date = fit.table.columns[j].at(row);
      if (std::isfinite(date)) first = std::min(first, date), last = std::max(last, date);
    }
    if (first < last && (!found || last > found->second)) found = {j, last};
  }
  return found;
}

}  // namespace

void calibrate_intervals(const FitContext& fit, const Numbers& unseen,
                         const CrossValidate& cross_validate, Ensemble& ensemble) {
  ensemble.intervals = fit_intervals(fit, fit.table, fit.labels, unseen);
  const auto dates = fit.labels.times.empty() ? find_date_column(fit) : std::nullopt;
  if (!dates) return;
  Labels forward = fit.labels;
  forward.times = read_all(fit.table.columns[dates->first], forward.rows);
  // A row without a date is always learned from.
  for (double& time : forward.times) time = std::isfinite(time) ? time + 0.0 : -kInfinity;
  // The user asked for no forecast, so a table that is too small for one keeps its other intervals.
  try {
    ensemble.later = {dates->first, dates->second,
                      fit_intervals(fit, fit.table, forward, cross_validate(forward))};
  } catch (const TooFewRows&) {
  }
}

void calibrate_intervals(const FitContext& fit, const ValidationSet& validation,
                         Ensemble& ensemble) {
  ensemble.intervals = fit_intervals(fit, validation.table, validation.labels,
                                     predict_numbers(ensemble, validation.table, fit.runtime));
}

}  // namespace vectorforge
