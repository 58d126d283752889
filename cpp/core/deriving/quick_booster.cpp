#include "quick_booster.hpp"

#include "../boosting/stepper.hpp"
#include "../tree/statistics.hpp"

#include <numeric>

namespace vectorforge {

namespace {

constexpr size_t kBins = 32, kRoundsToExplain = 40;

// Calls visit(booster, trees) after each round.
template <class Visit>
void boost(const FeatureTable& features, const Study& study, size_t rounds, size_t mtry,
           Random random, Worker& worker, Visit visit) {
  const Runtime one_thread{1, [&] { worker.tick(features.table.stored_cells()); }, {}};
  ThreadPool alone(one_thread, 0);
  BoostingData data(features.table, features.schema, study.labels, study.request.make_objective,
                    kBins, nullptr, alone);
  const Fold all = Fold::of_all(data.weights, study.rows());
  Stepper booster(data, all, {}, random, /*is_alone=*/false, alone.caller());
  BoosterOptions options;
  TreeOptions& tree = options.tree;
  tree.criterion = study.request.recipe.options.tree.criterion;
  tree.max_depth = 4, tree.min_samples_leaf = std::clamp<size_t>(study.rows() / 100, 5, 20);
  tree.mtry = mtry, tree.draws_features = true;
  options.learning_rate = 0.2;
  options.l2 = 3 * booster.objective().penalty_unit(booster.rows(), data.weights) *
               median_weight(data.weights, kWholeTable, alone.caller());
  for (size_t round = 0; round < rounds; ++round)
    visit(booster, booster.grow(options, 0.7, alone.caller()));
}

}  // namespace

Numbers quick_gains(const FeatureTable& features, const Study& study, size_t rounds,
                    bool favour_detail, Random random, Worker& worker) {
  Numbers gains(features.table.width());
  boost(features, study, rounds, divide_up(gains.size(), 4), random, worker,
        [&](const Stepper&, const std::vector<FlatTree>& trees) {
          for (const FlatTree& tree : trees) {
            const double total = std::accumulate(tree.gains.begin(), tree.gains.end(), 0.0);
            if (total > 0x1p-900) add_gains(tree, favour_detail ? 1 / std::sqrt(total) : 1, gains);
          }
        });
  const double total = std::accumulate(gains.begin(), gains.end(), 0.0);
  for (double& gain : gains) gain = total > 0 ? gain / total : 0;
  return gains;
}

Study left_unexplained(const FeatureTable& features, Study study, Worker& worker) {
  size_t round = 0;
  boost(features, study, kRoundsToExplain, features.table.width(), study.request.seed, worker,
        [&](const Stepper& booster, const std::vector<FlatTree>&) {
          if (++round == kRoundsToExplain)
            study.take_residuals(booster.objective(), booster.rows());
        });
  return study;
}

}  // namespace vectorforge
