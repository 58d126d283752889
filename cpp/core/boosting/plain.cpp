#include "plain.hpp"

#include "../resampling/bagging.hpp"

#include "boosted_model.hpp"
#include "history.hpp"
#include "validation.hpp"
#include "warm_start.hpp"

namespace vectorforge {

namespace {

class PlainFit {
 public:
  PlainFit(FitContext& fit, const BoostingRequest& request)
      : fit_(fit),
        request_(request),
        objective_(request.make_objective()),
        weights_(fit.labels.canonical_weights()),
        rows_(scored_rows(fit.labels)),
        history_(*objective_, request.metric) {
    if (fit.extras.validation) {
      validation_.emplace(*fit.extras.validation, fit, *objective_);
    } else if (request.patience != kUnlimited) {
      const double share = fit.parameters.number("validation_fraction");
      held_out_ = hold_out(weights_, fit.labels, share, request.seed);
    }
    const size_t own = weighted_rows(weights_, rows_.count).size();
    sampler_.emplace(fit.parameters, rows_.shard->total(own), /*bootstrap=*/false);
    earlier_rows_ = rows_.shard->prefix_sum({own})[0];
  }

  Ensemble run(ThreadPool& pool) {
    const size_t outputs = objective_->outputs();
    Worker& worker = pool.caller();
    const EarlierRounds earlier = earlier_rounds(fit_, *objective_, request_.rounds);
    const size_t kept = earlier.rounds.size();
    pool.expect_trees((request_.rounds - kept) * outputs);
    const Numbers initial =
        kept ? earlier.initial_scores : objective_->initial_scores(rows_, weights_, worker);
    set_scores(*objective_, rows_, initial);
    if (validation_) set_scores(*objective_, validation_->rows, initial);
    evaluate(worker);

    BoostingData data(fit_.table, fit_.schema, fit_.labels, weights_, request_.max_bins,
                      fit_.extras.binned, pool);
    Booster booster(data, *objective_, rows_, weights_, /*is_alone=*/true, worker);
    BoostedModel model(*objective_, initial, fit_.target());
    size_t best = 1;
    for (size_t round = 1; round <= request_.rounds && round - best <= request_.patience; ++round) {
      if (round == 1 || sampler_->leaves_rows_out()) draw_rows(round - 1);
      score_out_of_bag("oob.before", worker);
      booster.configure(request_.recipe.at(round - 1));
      // A warm start goes through its earlier rounds again, which gives the scores and the history
      // that one longer fit would have.
      std::vector<FlatTree> trees =
          round <= kept
              ? earlier.rounds[round - 1]
              : booster.grow_round(drawn_, request_.seed.derive(Purpose::tree, round - 1), worker);
      if (round <= kept) add_round(trees, fit_.table, *objective_, rows_, worker);
      if (validation_) add_round(trees, validation_->table, *objective_, validation_->rows, worker);
      for (FlatTree& tree : trees) model.add(std::move(tree));
      evaluate(worker);
      score_out_of_bag("oob.after", worker);
      if (round <= kept || request_.patience == kUnlimited ||
          history_.error(round) < history_.error(best) - request_.min_improvement)
        best = round;
    }
    history_.store(fit_.results);
    return model.finish(best);
  }

 private:
  // Brings the predictions and the objective up to date with the scores, and records the losses.
  void evaluate(Worker& worker) {
    refresh(*objective_, rows_, weights_, worker);
    history_.add_training(rows_, weights_, worker);
    if (held_out_) history_.add_validation(rows_, *held_out_, worker);
    if (validation_) {
      update_predictions(*objective_, validation_->rows, worker);
      history_.add_validation(validation_->rows, validation_->weights, worker);
    }
    history_.show(worker.pool);
  }

  // Adds to that result the mean loss of the training rows that this round did not draw.
  void score_out_of_bag(const char* result, Worker& worker) {
    if (!request_.scores_out_of_bag || !sampler_->leaves_rows_out()) return;
    Weights undrawn{Numbers(rows_.count), weights_.whole, weights_.exponent};
    for (const u32 row : drawn_.others) undrawn.values[row] = weights_[row];
    const double loss = mean_loss(*objective_, rows_, undrawn, worker);
    fit_.results.numbers(result).push_back(std::ldexp(loss, objective_->exponents().loss));
  }

  void draw_rows(size_t round) {
    const Selection chosen(sampler_->population(), sampler_->count(),
                           sampler_->stream(round).derive(Purpose::sampling));
    const bool takes_all = !sampler_->leaves_rows_out();
    std::vector<u32>&drawn = drawn_.drawn, &others = drawn_.others;
    drawn.resize(rows_.count), others.resize(takes_all && !held_out_ ? 1 : rows_.count);
    size_t drawn_count = 0, other_count = 0, place = earlier_rows_;
    for (u32 row = 0; row < rows_.count; ++row) {
      const bool trains = weights_[row] > 0;
      if (!trains && !(held_out_ && (*held_out_)[row] > 0)) continue;
      const bool is_drawn = trains && (takes_all || chosen.contains(place++));
      drawn[drawn_count] = others[other_count] = row;
      drawn_count += is_drawn, other_count += !is_drawn;
    }
    drawn.resize(drawn_count), others.resize(other_count);
    drawn_.drawn_elsewhere = sampler_->count() - drawn_count;
  }

  FitContext& fit_;
  const BoostingRequest& request_;
  const std::unique_ptr<Objective> objective_;
  Weights weights_;
  ScoredRows rows_;
  std::optional<ValidationSet> validation_;
  std::optional<Weights> held_out_;  // the weights of the rows held out for early stopping
  std::optional<RowSampler> sampler_;
  size_t earlier_rows_ = 0;  // the training rows on the shards before this one
  RoundRows drawn_;
  History history_;
};

}  // namespace

Ensemble fit_plain_boosting(FitContext& fit, const BoostingRequest& request) {
  ThreadPool pool(fit.runtime, fit.table.stored_cells() * request.objective->outputs());
  return PlainFit(fit, request).run(pool);
}

}  // namespace vectorforge
