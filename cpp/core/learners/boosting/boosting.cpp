#include "boosting.hpp"

#include "../../tree/DecisionTree.hpp"
#include "../forest/bagging.hpp"
#include "gradient_splitter.hpp"
#include "validation.hpp"

namespace vectorforge {

namespace {

struct Settings {
  Settings(FitContext& fit, bool has_validation);

  size_t rounds;
  Objective objective;
  TreeOptions tree;
  StepRules rules{};
  size_t max_bins, patience;
  double held_out_share = 0;
  Random seed;
};

Settings::Settings(FitContext& fit, bool has_validation)
    : rounds(read_tree_count(fit.parameters)),
      objective(fit.parameters, fit.target),
      tree(read_shape_options(fit.parameters, fit.schema, fit.target)) {
  Parameters& parameters = fit.parameters;
  rules.learning_rate = read_learning_rate(parameters);
  rules.l2 = parameters.number("l2_regularization", 0);
  rules.by_quantile = objective.loss().predicts_quantile();
  max_bins = parameters.limit("max_bins", 2);
  if (max_bins > kMaxBins && max_bins != kUnlimited) {
    parameters.reject("max_bins", "at most 255, or left out for an exact search");
  }
  patience = parameters.limit("early_stopping_rounds", 1);
  if (patience != kUnlimited && !has_validation) {
    held_out_share = parameters.number("validation_fraction", 0, 1);
    if (held_out_share == 0 || held_out_share == 1) {
      parameters.reject("validation_fraction", "above 0 and below 1");
    }
  }
  seed = read_optional_draws(parameters, tree, true);
}

// Where the curvature can vanish, a leaf needs a thousandth of that of a typical row.
double least_curvature(const Objective& objective, const Weights& weights, const ScoredRows& rows) {
  if (objective.link() == Link::identity) return 0;
  WeightedValues positive;
  for (const u32 row : weighted_rows(weights, rows.count)) positive.emplace_back(weights[row], 1);
  const double weight = weights.values.empty() ? 1 : weighted_quantile(positive, 0.5);
  const double rate = objective.link() == Link::log
                          ? std::ldexp(rows.expected[0], -objective.loss().target_exponent)
                          : 1;
  return 1e-3 * weight * rate;
}

class Booster {
 public:
  Booster(FitContext& fit, std::optional<Examples>& validation)
      : fit_(fit),
        settings_(fit, validation.has_value()),
        objective_(settings_.objective),
        weights_(Weights::from(fit.weights)) {
    const Target& target = fit.target;
    rows_ = {fit.table.rows, target.values(), target.class_of.data(), {}, {}};
    if (validation) given_.emplace(*validation, fit, objective_);
    if (settings_.held_out_share > 0) {
      held_out_ = hold_out(weights_, target, rows_.count, settings_.held_out_share, settings_.seed);
    }
    bagging_.emplace(fit.parameters, weights_, rows_.count, false);
    leaves_miss_rows_ = held_out_ || bagging_->leaves_rows_out();
    settings_.rules.l2 =
        std::ldexp(settings_.rules.l2,
                   -weights_.exponent -
                       (objective_.link() == Link::log ? objective_.loss().target_exponent : 0));
  }

  Ensemble run() {
    const size_t outputs = objective_.outputs();
    ThreadPool pool(fit_.runtime, rows_.count * fit_.table.columns.size() * outputs);
    pool.expect_trees(settings_.rounds * outputs);
    start(pool);
    const TrainingSet data(fit_.table, fit_.schema, pool);
    std::optional<BinnedTable> bins;
    if (settings_.max_bins != kUnlimited) bins.emplace(data, weights_, settings_.max_bins, pool);
    HistogramPool histograms(bins ? bins->histogram_size() : 0);
    TreeBuilder builder(data, settings_.tree, pool, [&] {
      return make_step_splitter(objective_, settings_.rules, bins ? &*bins : nullptr, histograms);
    });
    steps_.resize(outputs == 1 ? 1 : pool.size());
    for (Step& step : steps_) step.weights = weights_, step.scored = &rows_;

    size_t best = 1;
    for (size_t round = 1; round <= settings_.rounds && round - best <= settings_.patience;
         ++round) {
      grow_round(round - 1, builder, pool);
      record_losses(pool);
      if (settings_.patience == kUnlimited || validation_[round] < validation_[best]) best = round;
    }
    ensemble_.trees.resize(best * outputs);
    for (Numbers* losses : {&training_, &validation_}) {
      for (double& loss : *losses) loss = std::ldexp(loss, objective_.loss().exponent());
    }
    fit_.results.numbers("history.training") = training_;
    if (!validation_.empty()) fit_.results.numbers("history.validation") = validation_;
    return std::move(ensemble_);
  }

 private:
  void start(ThreadPool& pool) {
    ensemble_.method = Method::boosting, ensemble_.link = objective_.link();
    ensemble_.classes = fit_.target.classes.size();
    for (const double score : objective_.initial_scores(rows_, weights_)) {
      ensemble_.initial_scores.push_back(objective_.to_model(score));
      rows_.scores.insert(rows_.scores.end(), rows_.count, score);
      if (given_) given_->rows.scores.insert(given_->rows.scores.end(), given_->rows.count, score);
    }
    record_losses(pool);
    settings_.rules.least_curvature = least_curvature(objective_, weights_, rows_);
  }

  void record_losses(ThreadPool& pool) {
    objective_.predict(rows_, pool);
    training_.push_back(objective_.mean_loss(rows_, weights_, pool));
    if (held_out_) validation_.push_back(objective_.mean_loss(rows_, *held_out_, pool));
    if (!given_) return;
    objective_.predict(given_->rows, pool);
    validation_.push_back(objective_.mean_loss(given_->rows, given_->weights, pool));
  }

  // One tree is shared by the pool. A tree for each class goes to each worker in turn.
  void grow_round(size_t round, TreeBuilder& builder, ThreadPool& pool) {
    const size_t outputs = objective_.outputs();
    if (round == 0 || bagging_->leaves_rows_out()) {
      drawn_ = weighted_rows(bagging_->weights(round, fit_.target), rows_.count);
    }
    ensemble_.trees.resize((round + 1) * outputs);
    pool.for_each(pool.caller(), outputs, [&](Worker& worker, size_t output) {
      Step& step = steps_[outputs == 1 ? 0 : worker.index];
      double* scores = &rows_.scores[output * rows_.count];
      step.rows = drawn_, step.scores = leaves_miss_rows_ ? nullptr : scores;
      step.gradients.compute(objective_, rows_, weights_, output, worker);
      const Random random = bagging_->stream(round).derive(Purpose::tree, output);
      FlatTree& tree = ensemble_.trees[round * outputs + output];
      tree =
          outputs == 1 ? builder.grow(step, random) : builder.grow_on_worker(worker, step, random);
      if (leaves_miss_rows_) add_tree(tree, fit_.table, objective_, scores, worker);
      if (given_) {
        add_tree(tree, given_->table, objective_, &given_->rows.scores[output * given_->rows.count],
                 worker);
      }
      pool.finish_tree();
    });
  }

  FitContext& fit_;
  Settings settings_;
  const Objective& objective_;
  Weights weights_;
  ScoredRows rows_;
  std::optional<Weights> held_out_;
  std::optional<GivenValidation> given_;
  std::optional<Bagging> bagging_;
  bool leaves_miss_rows_ = false;  // so that the leaves cannot update the scores themselves
  std::vector<u32> drawn_;
  std::vector<Step> steps_;
  Numbers training_, validation_;
  Ensemble ensemble_;
};

}  // namespace

Ensemble fit_boosting(FitContext& fit, std::optional<Examples>& validation) {
  return Booster(fit, validation).run();
}

}  // namespace vectorforge
