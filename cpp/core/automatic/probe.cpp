#include "probe.hpp"

#include "candidates.hpp"
#include "evidence.hpp"

namespace vectorforge {

// The recipe that is tried both ways. It is quick, and near the best on most tables.
static constexpr size_t kProbe = 1;
// Features that do nothing usually cost a little, so they seldom reach even this t statistic.
static constexpr double kLeastT = 1;

std::vector<Trial> probe_searched(BoostingProblem& problem, const FeatureTable& simple,
                                  const std::vector<Table>& by_fold, const BoostingRequest& request,
                                  const Holdout& holdout, TrialLimits limits, Worker& worker) {
  problem.simple.emplace(simple.table, simple.schema, problem.labels, request.make_objective,
                         request.max_bins, nullptr, worker.pool);
  for (const Table& table : by_fold) {
    problem.by_fold.emplace_back(table, problem.data.set.schema, problem.labels,
                                 request.make_objective, request.max_bins, nullptr, worker.pool);
  }
  std::vector<Trial> with = candidate_trials(request, problem, problem.data.set.features(), worker);
  std::vector<Trial> without = candidate_trials(request, problem, simple.table.width(), worker);
  for (Trial& trial : without) trial.recipe.has_searched = false;
  worker.pool.for_each(worker, 2, [&](Worker& helper, size_t i) {
    Trial& trial = (i == 0 ? with : without)[kProbe];
    trial = run_trial(problem, trial.recipe, holdout, limits, trial_seed(problem, kProbe), helper);
  });
  if (!(advantage(with[kProbe].scores, without[kProbe].scores, problem, holdout, worker) > kLeastT))
    return without;
  // The deep recipe can find by itself what the features give a shallow one, and more.
  for (size_t k = 0; k <= kProbe; ++k) with.push_back(std::move(without[k]));
  return with;
}

bool searched_features_help(const FeatureTable& simple, const FeatureTable& searched,
                            const Labels& labels, const Fold& fold, const BoostingRequest& request,
                            ThreadPool& pool) {
  BoostingProblem problem(searched.table, searched.schema, labels, request.make_objective,
                          request.max_bins, request.seed, pool);
  const Holdout holdout(problem, {fold});
  return probe_searched(problem, simple, {}, request, holdout, {300, {10, 0.001}}, pool.caller())
      .front()
      .recipe.has_searched;
}

}  // namespace vectorforge
