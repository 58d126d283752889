#include "plain.hpp"

#include "../resampling/bagging.hpp"
#include "balance.hpp"
#include "boosted_model.hpp"
#include "checkpoint.hpp"
#include "clocks.hpp"
#include "stepper.hpp"
#include "validation.hpp"
#include "warm_start.hpp"

namespace vectorforge {

namespace {

// An automatic fit for later rows holds out at least this share, since the next few days alone are
// much like the last ones.
constexpr double kLeastLaterShare = 0.25;

struct Boosted {
  Ensemble ensemble;
  Record results;
  double error;      // on the held-out rows, if there are any
  bool was_stopped;  // by a callback
};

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
    const RowSampler sampler(fit.parameters, stepper_.population(), /*bootstrap=*/false,
                             stepper_.population() + fit.labels.merged_copies);
    row_share_ = static_cast<double>(sampler.count()) / static_cast<double>(sampler.population());
    if (stepper_.population() < data.weighted_rows)
      held_out_ = weights_of(fold.held_out, data.weights, fit.table.rows);
    if (validation) set_scores(objective_, validation->rows, stepper_.initial_scores());
    // A hash cannot tell whether the user's functions have changed.
    if (fit.extras.earlier && !fit.runtime.user.loss && !fit.runtime.user.metric)
      inputs_ = hash_inputs(fit, fold, validation, worker.pool);
  }

  Boosted run() {
    const size_t kept = earlier_.rounds.size();
    worker_.pool.expect_trees((request_.rounds - kept) * objective_.outputs());
    if (!resume()) record_losses();
    // scikit-learn compares with the starting scores too.
    EarlyStopping stopping(request_.stopping,
                           fit_.extras.is_drop_in ? kept : std::max<size_t>(1, kept));
    Balance balance(objective_, request_.balanced_to);
    bool is_stopped = false;
    run_rounds(
        request_.rounds, [&](size_t round) { grow(round - 1); }, history_, stopping,
        [&](size_t round) {
          if (round == kept && held_out_ && !fit_.extras.is_drop_in) require_unseen_rows();
          is_stopped = request_.calls_back && round > kept && history_.call_back(worker_);
          if (is_stopped) stopping.keep(round);
          if (round == stopping.best() &&
              (is_stopped || round == request_.rounds || request_.stopping.patience != kUnlimited))
            balance.note(stepper_.rows());
          history_.show(worker_.pool);
          return !is_stopped;
        });
    // scikit-learn keeps the rounds after the best one.
    const size_t last = history_.training.size() - 1;
    Ensemble ensemble = model_.finish(fit_.extras.is_drop_in ? last : stopping.best());
    balance.apply(stepper_.training_weights(), ensemble, history_, worker_);
    if (inputs_ && ensemble.rounds() == last) ensemble.checkpoint = checkpoint();
    history_.store(results_);
    return {std::move(ensemble), std::move(results_),
            history_.validation.empty() ? 0 : history_.error(stopping.best()), is_stopped};
  }

 private:
  std::shared_ptr<const Checkpoint> checkpoint() const {
    return std::make_shared<const Checkpoint>(Checkpoint{
        *inputs_, stepper_.rows().scores, validation_ ? validation_->rows.scores : Numbers{},
        history_.training, history_.validation, results_});
  }

  // Goes on from the earlier model's checkpoint, if it has one for these inputs.
  bool resume() {
    const Checkpoint* last = inputs_ ? fit_.extras.earlier->ensemble.checkpoint.get() : nullptr;
    if (!last || last->inputs != *inputs_) return false;
    stepper_.resume(last->scores, earlier_.rounds.size(), worker_);
    if (validation_) validation_->rows.scores = last->validation_scores;
    history_.training = last->training, history_.validation = last->validation;
    results_.add_section("", last->results);
    return true;
  }

  // The earlier rounds did not train on the held-out rows if their fit held out the same ones.
  // Going through them again has then given the losses that it recorded. The boosters of several
  // targets keep no losses of their own, and there the training rows' mean stands in for them.
  void require_unseen_rows() const {
    const Record& recorded = fit_.extras.earlier->results;
    Record own;
    history_.store(own);
    const auto is_repeated = [&](const char* name) {
      const Numbers &now = own.numbers_in(name), &then = recorded.numbers_in(name);
      return now.size() <= then.size() && std::equal(now.begin(), now.end(), then.begin());
    };
    if (recorded.entries.empty()
            ? objective_.initial_scores(stepper_.rows(), stepper_.training_weights(), worker_) ==
                  earlier_.initial_scores
            : is_repeated("history.training") && is_repeated("history.validation"))
      return;
    refuse_warm_start(
        "early stopping would hold out rows that its earlier rounds may have trained on; give fit "
        "a validation set, or leave early_stopping_rounds out");
  }

  // A warm start that could not resume goes through its earlier rounds again, which gives the
  // scores and the history that one longer fit would have.
  void grow(size_t round) {
    if (round + 1 < history_.training.size()) {
      for (FlatTree& tree : earlier_.rounds[round]) model_.add(std::move(tree));
      return;
    }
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
    const Weights& trained = stepper_.training_weights();
    held_out_ ? history_.add_both(stepper_.rows(), trained, *held_out_, worker_)
              : history_.add_training(stepper_.rows(), trained, worker_);
    if (!validation_) return;
    update_predictions(objective_, validation_->rows, worker_);
    history_.add_validation(validation_->rows, validation_->weights, worker_);
  }

  // The weights of the training rows that the next round does not draw, if their loss is wanted.
  std::optional<Weights> out_of_bag_weights() {
    if (!request_.scores_out_of_bag || row_share_ == 1) return std::nullopt;
    const Span<const u32> drawn = stepper_.next_draw(row_share_, worker_).drawn;
    const std::vector<u32> all = weighted_rows(stepper_.training_weights(), fit_.table.rows);
    std::vector<u32> others;
    std::set_difference(all.begin(), all.end(), drawn.begin(), drawn.end(),
                        std::back_inserter(others));
    return weights_of(others, stepper_.training_weights(), fit_.table.rows);
  }

  void record_loss(const char* result, const Weights& weights) {
    const double loss = mean_loss(objective_, stepper_.rows(), weights, worker_);
    results_.numbers(result).push_back(std::ldexp(loss, objective_.exponents().loss));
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
  Record results_;
  double row_share_;
  std::optional<Weights> held_out_;
  std::optional<u64> inputs_;  // their hash, in a warm start
};

}  // namespace

std::pair<Ensemble, Recipe> fit_plain_boosting(FitContext& fit, const BoostingRequest& request) {
  std::optional<ValidationSet> validation;
  if (fit.extras.validation) validation.emplace(*fit.extras.validation, fit, *request.objective);
  ThreadPool pool(fit.runtime, fit.table.stored_cells() * request.objective->outputs());
  Worker& worker = pool.caller();
  BoostingData data(fit.table, fit.schema, fit.labels, request.make_objective, request.max_bins,
                    fit.extras.binned, pool);
  const auto boost = [&](const BoostingRequest& settings, const Fold& fold) {
    return PlainFit(fit, settings, data, fold, validation ? &*validation : nullptr, worker).run();
  };
  const bool holds_out = !validation && request.stopping.patience != kUnlimited;
  const bool looks_ahead = holds_out && !fit.labels.times.empty();
  double share = holds_out ? fit.parameters.number("validation_fraction") : 0;
  if (looks_ahead && request.open.rounds) share = std::max(share, kLeastLaterShare);
  const Fold fold = holds_out ? hold_out(fit.labels, data.weights, share, request.seed, worker)
                              : Fold::of_all(data.weights, fit.table.rows);

  // Callbacks follow only the first booster.
  BoostingRequest chosen = request;
  chosen.calls_back = false;
  Boosted best = boost(request, fold);
  if (looks_ahead && request.open.rounds && !best.was_stopped) {
    BoostingRequest variant = chosen;
    for (const auto& unused : forecast_variants(data, fit.extras.derived, worker)) {
      variant.recipe.options.unused = unused;
      if (Boosted other = boost(variant, fold); other.error < best.error)
        best = std::move(other), chosen = variant;
    }
  }
  fit.results.add_section("", best.results);
  if (!looks_ahead) return {std::move(best.ensemble), chosen.recipe};

  // The latest rows say most about those to come, so the chosen rounds are grown again on all rows.
  chosen.rounds = best.ensemble.rounds(), chosen.stopping = {};
  return {boost(chosen, Fold::of_all(data.weights, fit.table.rows)).ensemble, chosen.recipe};
}

}  // namespace vectorforge
