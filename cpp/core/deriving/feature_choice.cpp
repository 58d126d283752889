#include "feature_choice.hpp"

#include "../automatic/automatic.hpp"
#include "../automatic/probe.hpp"
#include "../automatic/taming.hpp"
#include "../data/midnights.hpp"
#include "../fitting/tree_parameters.hpp"
#include "../resampling/groups.hpp"
#include "limits.hpp"
#include "quick_booster.hpp"
#include "search.hpp"
#include "telling_words.hpp"
#include "word_score.hpp"

namespace vectorforge {

namespace {

constexpr size_t kLeastRowsToSearch = 100, kProbedRows = 30'000;

// A part is derived if it varies, and if the times span enough of its cycles for it to say more
// than their order does.
void add_calendar_parts(const FitContext& fit, u32 column, std::vector<LearnedFeature>& features) {
  // In under two years, a season is hard to tell from a trend. Only folds that go forward can.
  const double years = fit.labels.times.empty() ? 730 : 365;
  const std::pair<FeatureKind, double> least_days[] = {{FeatureKind::hour, 1},
                                                       {FeatureKind::weekday, 7},
                                                       {FeatureKind::day, 90},
                                                       {FeatureKind::month, years},
                                                       {FeatureKind::day_of_year, years}};
  const auto span_of = [](const Numbers& values) {
    double low = kInfinity, high = -kInfinity;
    for (const double value : values) {
      if (std::isfinite(value)) low = std::min(low, value), high = std::max(high, value);
    }
    return high - low;
  };
  const double days = span_of(read_all(fit.table.columns[column], fit.table.rows)) / kSecondsInDay;
  const std::optional<double> offset =
      largest_midnight_offset(fit.table.columns[column], fit.table.rows);
  for (const auto& [kind, least] : least_days) {
    if (offset && kind == FeatureKind::hour) continue;
    DerivedFeature part{kind, {column}};
    // Midnights east of Greenwich keep their dates. The hour is for summer time, which the rows may
    // lack.
    if (offset > 0) part.numbers = {*offset + 3600};
    if (days <= least || span_of(part.compute(fit.table)) <= 0) continue;
    part.take_name(fit.schema);
    features.push_back({std::move(part)});
  }
}

// Words are judged against y. Strong columns can drown them there, so automatic boosting judges
// them again by what the columns without words leave unexplained.
class WordChoice {
 public:
  WordChoice(const FitContext& fit, const Study* study, Worker& worker)
      : fit_(fit), study_(study), worker_(worker) {}

  void add(u32 column, std::vector<LearnedFeature>& features) {
    const Corpus corpus(fit_.table.columns[column], fit_.table.rows, worker_);
    if (corpus.phrases.empty()) return;
    Texts phrases = telling_phrases(corpus, fit_.labels, worker_);
    if (study_ && study_->residuals.size() <= kMostWordScores) add_drowned(corpus, phrases);
    for (std::string& phrase : phrases) {
      DerivedFeature word{FeatureKind::word, {column}, {1}, {std::move(phrase)}};
      word.take_name(fit_.schema);
      features.push_back({std::move(word)});
    }
    if (!study_) return;
    // The user's groups may be enough for the fit, and too few for this.
    try {
      std::vector<LearnedFeature> scores = word_scores(corpus, column, *study_, worker_);
      if (scores.empty() && rest_) scores = word_scores(corpus, column, *rest_, worker_);
      for (LearnedFeature& score : scores) features.push_back(std::move(score));
    } catch (const TooFewRows&) {
    }
  }

 private:
  void add_drowned(const Corpus& corpus, Texts& phrases) {
    if (!rest_) {
      FeatureTable others{fit_.table, fit_.schema};
      for (Feature& column : others.schema.features) {
        if (has_words(column)) column.kind = Kind::empty, column.levels = {};
      }
      blank_unused_columns(others.table, others.schema);
      rest_.emplace(left_unexplained(others, *study_, worker_));
    }
    Labels labels = rest_->labels;
    labels.targets.clear();
    for (const Numbers& residuals : rest_->residuals) labels.targets.emplace_back(residuals);
    for (std::string& phrase : telling_phrases(corpus, labels, worker_)) {
      if (phrases.size() < kMostWords && !std::count(phrases.begin(), phrases.end(), phrase))
        phrases.push_back(std::move(phrase));
    }
  }

  const FitContext& fit_;
  const Study* const study_;  // null unless the fit is automatic
  Worker& worker_;
  std::optional<Study> rest_;
};

void add_searched(const FitContext& fit, const Study& study, const std::vector<u8>& usable,
                  Derivation& derivation, Worker& worker) {
  const BoostingRequest& request = study.request;
  // Stumps and groups of columns promise a model in which some columns do not meet.
  if (request.recipe.options.interactions || request.recipe.options.tree.max_depth <= 1 ||
      study.rows() < kLeastRowsToSearch)
    return;
  const FeatureMap map = map_of(derivation.features, fit.schema);
  FeatureTable simple{fit.table, map.describe_all(fit.schema)};
  append_features(map, derivation.features, all_rows(study.rows()), 0, simple.table);
  // The user's groups or times may be enough for the fit, and too few for folds within its folds.
  try {
    std::vector<Fold> folds = trial_folds(study.labels, request, worker);
    SearchResult found = search_features(study, simple, folds, usable, worker);
    if (found.features.empty()) return;
    // A large table's one booster does not judge them, so a part of its sample does.
    if (!cross_validates(request)) {
      FeatureTable searched = simple;
      searched.append(std::move(found.by_fold[0]));
      folds[0].training = some_rows(folds[0].training, kProbedRows, request.seed);
      if (!searched_features_help(simple, searched, study.labels, folds[0], request, worker.pool))
        return;
    }
    for (LearnedFeature& each : found.features) derivation.features.push_back(std::move(each));
    if (cross_validates(request) && !fit.extras.validation)
      derivation.folds = std::move(folds), derivation.by_fold = std::move(found.by_fold);
  } catch (const TooFewRows&) {
    // This may have ended the pool, so the search is the last thing that it does.
  }
}

}  // namespace

Derivation derive_features(const FitContext& fit, size_t population) {
  if (fit.table.rows == 0) return {};
  check_groups_and_times(fit.labels, needs_queries(fit.parameters));
  ThreadPool pool(fit.runtime, 64 * fit.table.stored_cells());
  Worker& worker = pool.caller();
  // Reading parameters settles them, which is left to the learner.
  Parameters parameters = fit.parameters;
  // The study works on samples of the rows, and the user's loss function is promised all of them.
  if (fit.runtime.user.loss) parameters.replace("loss", "squared_error");
  const bool is_automatic = boosts_automatically(parameters) && fit.labels.targets.size() == 1;
  const std::optional<Labels> tamed = is_automatic ? tame_extremes(fit) : std::nullopt;
  FitContext own{fit.table,   fit.schema,  tamed ? *tamed : fit.labels,
                 fit.given,   fit.outcome, parameters,
                 fit.runtime, {},          {}};
  std::optional<BoostingRequest> request;
  std::optional<Study> study;
  if (is_automatic)
    study.emplace(fit.table, fit.schema, own.labels,
                  request.emplace(read_boosting_request(own, population)), worker);

  // A feature of a constrained column could move against it.
  const Numbers signs = read_monotonic(parameters, fit.schema, fit.target());
  std::vector<u8> usable(fit.schema.features.size(), 1);
  for (size_t j = 0; j < signs.size(); ++j) usable[j] = signs[j] == 0;

  Derivation derivation;
  WordChoice words(own, study ? &*study : nullptr, worker);
  for (u32 j = 0; j < usable.size(); ++j) {
    const Feature& column = fit.schema.features[j];
    if (usable[j] && is_temporal(column.kind)) add_calendar_parts(own, j, derivation.features);
    if (has_words(column)) words.add(j, derivation.features);
  }
  own.extras.validation = fit.extras.validation;
  if (study) add_searched(own, *study, usable, derivation, worker);
  return derivation;
}

FeatureMap map_of(const std::vector<LearnedFeature>& learned, const Schema& columns) {
  std::vector<DerivedFeature> features;
  for (const LearnedFeature& each : learned) features.push_back(each.feature);
  return {columns, std::move(features)};
}

void append_features(const FeatureMap& map, const std::vector<LearnedFeature>& features,
                     const std::vector<u32>& studied, size_t first, Table& table) {
  make_columns(table);
  std::vector<Numbers> columns = map.compute(table);
  for (size_t k = 0; k < columns.size(); ++k) {
    for (size_t i = 0; !features[k].values.empty() && i < studied.size(); ++i)
      columns[k][studied[i]] = features[k].values[first + i];
  }
  for (Column& column : table.columns) {
    if (column.kind == Kind::text) column = blank_column();
  }
  append_columns(table, std::move(columns));
  make_columns(table);
}

}  // namespace vectorforge
