#include "plain.hpp"

#include "../bagging.hpp"
#include "../intervals.hpp"
#include "trial.hpp"

namespace vectorforge {

namespace {

class PlainFit {
 public:
  PlainFit(FitContext& fit, const BoostingRequest& request)
      : fit_(fit),
        request_(request),
        objective_(request.make_objective()),
        weights_(Weights::from(fit.labels.weights)),
        rows_{fit.table.rows, fit.target().values(), fit.target().class_of.data(), {}, {}} {
    if (fit.extras.validation) {
      validation_.emplace(*fit.extras.validation, fit, *objective_);
    } else if (request.patience != kUnlimited) {
      const double share = fit.parameters.number("validation_fraction");
      held_out_ = hold_out(weights_, fit.target(), rows_.count, share, request.seed);
    }
    bagging_.emplace(fit.parameters, weights_, rows_.count, /*bootstrap=*/false);
    if (!bagging_->leaves_rows_out()) bagging_.reset();
  }

  Ensemble run(ThreadPool& pool) {
    const size_t outputs = objective_->outputs();
    Worker& worker = pool.caller();
    pool.expect_trees(request_.rounds * outputs);
    const Numbers initial = objective_->initial_scores(rows_, weights_, worker);
    set_scores(rows_, initial);
    if (validation_) set_scores(validation_->rows, initial);
    evaluate(worker);

    BoostingData data(fit_.table, fit_.schema, fit_.labels, weights_, request_.max_bins, pool);
    Booster booster(data, *objective_, rows_, weights_, /*is_alone=*/true, worker);
    BoostedModel model(*objective_, initial, fit_.target());
    size_t best = 1;
    for (size_t round = 1; round <= request_.rounds && round - best <= request_.patience; ++round) {
      if (round == 1 || bagging_) draw_rows(round - 1);
      booster.configure(request_.recipe.at(round - 1));
      std::vector<FlatTree> trees =
          booster.grow_round(drawn_, request_.seed.derive(Purpose::tree, round - 1), worker);
      if (validation_) add_round(trees, validation_->table, *objective_, validation_->rows, worker);
      for (FlatTree& tree : trees) model.add(std::move(tree));
      evaluate(worker);
      const bool stops_early = request_.patience != kUnlimited;
      if (!stops_early || history_.validation[round] < history_.validation[best]) best = round;
    }
    history_.store(fit_.results, *objective_);
    return model.finish(best);
  }

 private:
  // Brings the predictions and the objective up to date with the scores, and records the losses.
  void evaluate(Worker& worker) {
    refresh(*objective_, rows_, weights_, worker);
    history_.add_training(mean_loss(*objective_, rows_, weights_, worker));
    if (held_out_) history_.add_validation(mean_loss(*objective_, rows_, *held_out_, worker));
    if (validation_) history_.add_validation(validation_->loss(*objective_, worker));
  }

  void draw_rows(size_t round) {
    const Weights drawn = bagging_ ? bagging_->weights(round, fit_.target()) : weights_;
    drawn_.drawn = weighted_rows(drawn, rows_.count);
    drawn_.others.clear();
    for (u32 row = 0; !drawn.values.empty() && row < rows_.count; ++row) {
      if (drawn[row] == 0 && (weights_[row] > 0 || (held_out_ && (*held_out_)[row] > 0)))
        drawn_.others.push_back(row);
    }
  }

  FitContext& fit_;
  const BoostingRequest& request_;
  const std::unique_ptr<Objective> objective_;
  Weights weights_;
  ScoredRows rows_;
  std::optional<ValidationSet> validation_;
  std::optional<Weights> held_out_;  // the weights of the rows held out for early stopping
  std::optional<Bagging> bagging_;   // empty if every round has all rows
  RoundRows drawn_;
  History history_;
};

// Each row's prediction by a booster with the same settings that did not see it. A large table
// needs only some of its rows for that.
Numbers cross_validate(FitContext& fit, const BoostingRequest& request, size_t rounds,
                       ThreadPool& pool) {
  BoostingProblem problem(fit.table, fit.schema, fit.labels, request.make_objective,
                          request.max_bins, request.seed, pool);
  const Holdout holdout =
      problem.rows.size() < 25'000 ? Holdout::folds(problem, 5, 5) : Holdout::folds(problem, 10, 1);
  pool.expect_trees(rounds * holdout.parts.size());
  const Trial trial =
      run_trial(problem, request.recipe, holdout, {rounds}, request.seed, pool.caller());
  return holdout.predictions(problem, trial.scores, pool.caller());
}

}  // namespace

Ensemble fit_plain_boosting(FitContext& fit, const BoostingRequest& request) {
  ThreadPool pool(fit.runtime, fit.table.stored_cells() * request.objective->outputs());
  Ensemble ensemble = PlainFit(fit, request).run(pool);
  if (request.intervals) {
    ensemble.intervals =
        fit_intervals(fit, cross_validate(fit, request, ensemble.rounds(), pool), pool);
  }
  return ensemble;
}

}  // namespace vectorforge
