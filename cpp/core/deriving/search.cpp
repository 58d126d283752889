#include "search.hpp"

#include "../automatic/automatic.hpp"
#include "limits.hpp"
#include "proposing.hpp"
#include "quick_booster.hpp"

#include <numeric>

namespace vectorforge {

namespace {

constexpr size_t kRounds = 60;
constexpr size_t kColumnsOfNoise = 3;
// A column stands out if it gains this many times as much as one of noise does.
constexpr double kLeastOverNoise = 2;

// Centring by a category must leave less than this share of a number's spread.
constexpr double kMostSpreadWithin = 0.97;

using Ranking = std::vector<std::pair<Proposal, double>>;  // the best first, with their gains

Importance column_importance(FeatureTable features, const Study& study,
                             const std::vector<u8>& usable, size_t rounds, Random random,
                             Worker& worker) {
  std::vector<Numbers> noise(kColumnsOfNoise, Numbers(study.rows()));
  for (Numbers& column : noise)
    std::generate(column.begin(), column.end(), [&] { return random.fraction(); });
  features.append(std::move(noise));
  Numbers gains = quick_gains(features, study, rounds, /*favour_detail=*/false, random, worker);
  const double luck =
      std::accumulate(gains.end() - kColumnsOfNoise, gains.end(), 0.0) / kColumnsOfNoise;
  gains.resize(usable.size());
  for (size_t j = 0; j < usable.size(); ++j) gains[j] *= usable[j];
  return {std::move(gains), kLeastOverNoise * luck};
}

// Whether a fitted feature has turned out to be little more than one of its sources.
bool is_one_column(const LearnedFeature& learned, const Study& study) {
  const DerivedFeature& feature = learned.feature;
  if (feature.kind == FeatureKind::direction) return feature.sources.size() < 2;
  if (feature.kind != FeatureKind::centred) return false;
  const Numbers numbers = read_all(study.table.columns[feature.sources[1]], study.rows());
  double within = 0, overall = 0;
  for (size_t row = 0; row < numbers.size(); ++row) {
    if (std::isnan(learned.values[row])) continue;
    within += std::fabs(learned.values[row]),
        overall += std::fabs(numbers[row] - feature.numbers.back());
  }
  return !(within < kMostSpreadWithin * overall);
}

void sort_by_gain(Ranking& ranking, size_t most) {
  std::stable_sort(ranking.begin(), ranking.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  while (!ranking.empty() && (ranking.size() > most || !(ranking.back().second > 0)))
    ranking.pop_back();
}

// Grows one booster to find the columns that matter, and another on all that they make.
Ranking screen(const Study& whole, const FeatureTable& simple, const std::vector<u32>& training,
               const std::vector<u8>& usable, Random random, Worker& worker) {
  const std::vector<u32> rows = some_rows(training, kScreenedRows, random),
                         all = all_rows(rows.size());
  const Study study = whole.of_rows(rows, worker);
  FeatureTable features{pick_rows(simple.table, rows), simple.schema};
  const size_t rounds = divide_up(kRounds, std::min<size_t>(study.residuals.size(), 4));
  const Importance importance =
      column_importance(features, study, usable, rounds / 2, random, worker);

  const std::vector<Fold> folds = cross_fitting_folds(study.labels, all, random, worker);
  Ranking ranking;
  std::vector<Numbers> columns;
  for (Proposal& proposal : propose_features(study, importance)) {
    LearnedFeature learned = learn(proposal, study, all, folds);
    if (is_one_column(learned, study)) continue;
    columns.push_back(std::move(learned.values));
    ranking.emplace_back(std::move(proposal), 0), worker.tick(8 * study.rows());
  }
  if (ranking.empty()) return ranking;
  features.append(std::move(columns));
  const Numbers gains =
      quick_gains(features, study, rounds, /*favour_detail=*/true, random, worker);
  for (size_t k = 0; k < ranking.size(); ++k) ranking[k].second = gains[simple.table.width() + k];
  sort_by_gain(ranking, kUnlimited);
  return ranking;
}

}  // namespace

SearchResult search_features(const Study& study, const FeatureTable& simple,
                             const std::vector<Fold>& folds, const std::vector<u8>& usable,
                             Worker& worker) {
  const Random random = study.request.seed.derive(Purpose::features);
  std::vector<Ranking> rankings(folds.size());
  worker.pool.for_each(worker, folds.size(), [&](Worker& helper, size_t k) {
    rankings[k] =
        screen(study, simple, folds[k].training, usable, random.derive(Purpose::folds, k), helper);
  });
  std::map<Proposal, double> pooled;
  for (const Ranking& ranking : rankings) {
    for (const auto& [proposal, gain] : ranking) pooled[proposal] += gain;
  }
  Ranking best(pooled.begin(), pooled.end());
  // A large table's time goes with its width.
  sort_by_gain(best, cross_validates(study.request)
                         ? kMostSearched
                         : std::clamp<size_t>(usable.size() / 2, 4, kMostSearched));

  SearchResult result;
  const std::vector<u32> all = all_rows(study.rows());
  const std::vector<Fold> inner = cross_fitting_folds(study.labels, all, random, worker);
  for (const auto& [proposal, gain] : best) {
    LearnedFeature learned = learn(proposal, study, all, inner);
    if (is_one_column(learned, study)) continue;
    const FeatureKind kind = learned.feature.kind;
    const bool follows_y = kind == FeatureKind::effect || kind == FeatureKind::direction;
    learned.feature.take_name(study.schema, follows_y ? study.output_name(proposal.output) : "");
    result.features.push_back(std::move(learned));
  }
  result.by_fold.resize(folds.size());
  worker.pool.for_each(worker, folds.size(), [&](Worker& helper, size_t k) {
    const std::vector<Fold> own =
        cross_fitting_folds(study.labels, folds[k].training, random, helper);
    for (size_t i = 0; i < result.features.size(); ++i) {
      result.by_fold[k].push_back(
          i < rankings[k].size() ? learn(rankings[k][i].first, study, folds[k].training, own).values
                                 : Numbers(study.rows(), kMissing));
      helper.tick(8 * study.rows());
    }
  });
  return result;
}

}  // namespace vectorforge
