#include "plain.hpp"

#include "../resampling/bagging.hpp"
#include "boosted_model.hpp"
#include "stepper.hpp"
#include "validation.hpp"
#include "warm_start.hpp"

namespace vectorforge {

namespace {

class PlainFit {
 public:
  PlainFit(FitContext& fit, const BoostingRequest& request, BoostingData& data, const Fold& fold,
           ValidationSet* validation, Worker& worker)
      : fit_(fit),
        request_(request),
        worker_(worker),
        validation_(validation),
        earlier_(earlier_rounds(fit, *request.objective, request.rounds)),
        stepper_(data, fold, earlier_.initial_scores, request.seed, /*is_alone=*/true, worker),
        objective_(stepper_.objective()),
        history_(objective_, request.metric),
        model_(objective_, stepper_.initial_scores(), fit.target()) {
    // A count of rows is drawn from those that are left to train on.
    const RowSampler sampler(fit.parameters, stepper_.population(), /*bootstrap=*/false);
    row_share_ = static_cast<double>(sampler.count()) / static_cast<double>(sampler.population());
    if (stepper_.population() < data.weighted_rows)
      held_out_ = weights_of(fold.held_out, data.weights, fit.table.rows);
    if (validation) set_scores(objective_, validation->rows, stepper_.initial_scores());
  }

  Ensemble run() {
    const size_t kept = earlier_.rounds.size();
    worker_.pool.expect_trees((request_.rounds - kept) * objective_.outputs());
    record_losses();
    EarlyStopping stopping(request_.stopping, std::max<size_t>(1, kept));
    run_rounds(
        request_.rounds, [&](size_t round) { grow(round - 1); }, history_, stopping,
        [&](size_t) { return history_.show(worker_.pool), true; });
    history_.store(fit_.results);
    return model_.finish(stopping.best());
  }

 private:
  // A warm start goes through its earlier rounds again, which gives the scores and the history that
  // one longer fit would have.
  void grow(size_t round) {
    const std::optional<Weights> undrawn = out_of_bag_weights();
    if (undrawn) record_loss("oob.before", *undrawn);
    const bool is_kept = round < earlier_.rounds.size();
    std::vector<FlatTree> trees =
        is_kept ? std::move(earlier_.rounds[round])
                : stepper_.grow(request_.recipe.at(round), row_share_, worker_);
    if (is_kept) stepper_.replay(trees, worker_);
    if (validation_) add_round(trees, validation_->table, objective_, validation_->rows, worker_);
    for (FlatTree& tree : trees) model_.add(std::move(tree));
    record_losses();
    if (undrawn) record_loss("oob.after", *undrawn);
  }

  void record_losses() {
    history_.add_training(stepper_.rows(), stepper_.training_weights(), worker_);
    if (held_out_) history_.add_validation(stepper_.rows(), *held_out_, worker_);
    if (!validation_) return;
    update_predictions(objective_, validation_->rows, worker_);
    history_.add_validation(validation_->rows, validation_->weights, worker_);
  }

  // The weights of the training rows that the next round does not draw, if their loss is wanted.
  std::optional<Weights> out_of_bag_weights() {
    if (!request_.scores_out_of_bag || row_share_ == 1) return std::nullopt;
    return weights_of(stepper_.next_draw(row_share_).others, stepper_.training_weights(),
                      fit_.table.rows);
  }

  void record_loss(const char* result, const Weights& weights) {
    const double loss = mean_loss(objective_, stepper_.rows(), weights, worker_);
    fit_.results.numbers(result).push_back(std::ldexp(loss, objective_.exponents().loss));
  }

  FitContext& fit_;
  const BoostingRequest& request_;
  Worker& worker_;
  ValidationSet* const validation_;
  EarlierRounds earlier_;
  Stepper stepper_;
  const Objective& objective_;
  History history_;
  BoostedModel model_;
  double row_share_;
  std::optional<Weights> held_out_;
};

}  // namespace

Ensemble fit_plain_boosting(FitContext& fit, const BoostingRequest& request) {
  std::optional<ValidationSet> validation;
  if (fit.extras.validation) validation.emplace(*fit.extras.validation, fit, *request.objective);
  ThreadPool pool(fit.runtime, fit.table.stored_cells() * request.objective->outputs());
  BoostingData data(fit.table, fit.schema, fit.labels, request.make_objective, request.max_bins,
                    fit.extras.binned, pool);
  const Fold fold = validation || request.stopping.patience == kUnlimited
                        ? Fold::of_all(data.weights, fit.table.rows)
                        : hold_out(fit.labels, data.weights,
                                   fit.parameters.number("validation_fraction"), request.seed);
  return PlainFit(fit, request, data, fold, validation ? &*validation : nullptr, pool.caller())
      .run();
}

}  // namespace vectorforge
