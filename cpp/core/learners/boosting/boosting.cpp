#include "boosting.hpp"

#include "../../criteria/registry.hpp"
#include "../../data/class_order.hpp"
#include "../../objectives/registry.hpp"
#include "../../tree/DecisionTree.hpp"
#include "../../tree/traversal.hpp"
#include "../bagging.hpp"
#include "../tree_parameters.hpp"
#include "histogram_splitter.hpp"
#include "validation.hpp"

namespace vectorforge {

namespace {

ParameterTable boosting_parameters() {
  const ParameterTable rounds{
      ntrees_parameter(100),
      {"loss", Parameter::word, kNone, one_of(objective_names()),
       "What boosting minimises. The default is log loss for classes, and else squared error."},
      quantile_parameter(),
  };
  const ParameterTable rest{
      learning_rate_parameter(0.1),
      {"l2_regularization", Parameter::number, 0, at_least(0),
       "Added to a leaf's hessian sum, which shrinks its value."},
      {"max_bins", Parameter::limit, 255, between(2, kMaxBins),
       "The most bins of a numeric column. Without a limit, the search is exact."},
      {"early_stopping_rounds", Parameter::limit, kNone, at_least(1),
       "Stops after that many rounds without a lower validation loss."},
      {"validation_fraction", Parameter::number, 0.1, strictly_between(0, 1),
       "The share of rows that early stopping holds out, if there is no validation set."},
      mtry_parameter(),
      seed_parameter(),
      max_samples_parameter(),
      n_jobs_parameter(),
  };
  return concatenate({label_parameters("auto"), rounds, shape_parameters(6, 20), rest});
}

struct BoostingOptions {
  explicit BoostingOptions(FitContext& fit)
      : rounds(fit.parameters.integer("ntrees")),
        tree(read_shape_options(fit.parameters, fit.schema, fit.target())),
        learning_rate(fit.parameters.number("learning_rate")),
        l2(fit.parameters.number("l2_regularization")),
        max_bins(fit.parameters.integer("max_bins")),
        patience(fit.parameters.integer("early_stopping_rounds")),
        seed(read_feature_sampling(fit.parameters, tree, true)) {
    tree.criterion = make_criterion({"squared_error"});
    if (patience != kUnlimited && !fit.extras.validation) {
      held_out_share = fit.parameters.number("validation_fraction");
    }
  }

  size_t rounds;
  TreeOptions tree;
  double learning_rate, l2;
  size_t max_bins, patience;
  Random seed;
  double held_out_share = 0;
};

// The least hessian sum of a leaf: a thousandth of that of a typical row of median weight.
double min_leaf_hessian(const Objective& objective, const Weights& weights, const ScoredRows& rows,
                        Worker& worker) {
  const double typical = objective.typical_hessian(rows);
  if (typical == 0 || weights.values.empty()) return 1e-3 * typical;
  WeightedValues positive;
  for (const u32 row : weighted_rows(weights, rows.count)) positive.emplace_back(weights[row], 1);
  return 1e-3 * weighted_quantile(positive, 0.5, worker) * typical;
}

// Adds a tree's values to the scores of all rows of a table.
void add_tree(const FlatTree& tree, const Table& table, const Objective& objective, double* scores,
              Worker& worker) {
  Buffer<u32> leaves;
  find_leaves(tree, table, leaves.reserve(table.rows), worker);
  for (size_t row = 0; row < table.rows; ++row) {
    scores[row] += objective.from_model(tree.nodes[leaves[row]].value);
  }
}

// The lowest and the highest score that any row could get from the trees so far. They are summed in
// the order that prediction uses, so if both are finite then every prediction is.
class ScoreRange {
 public:
  explicit ScoreRange(double initial) : low_(initial), high_(initial) {}

  void add(const FlatTree& tree) {
    double least = kInfinity, most = -kInfinity;
    for (const FlatNode& node : tree.nodes) {
      if (node.is_leaf()) least = std::min(least, node.value), most = std::max(most, node.value);
    }
    low_ += least, high_ += most;
    if (std::isfinite(low_) && std::isfinite(high_)) return;
    throw InputError(
        "a prediction could be too large for a float; rescale y, or lower learning_rate");
  }

 private:
  double low_, high_;
};

class Booster {
 public:
  explicit Booster(FitContext& fit)
      : fit_(fit),
        objective_(read_objective(fit.parameters, fit.target())),
        options_(fit),
        weights_(Weights::from(fit.labels.weights)),
        rows_{fit.table.rows, fit.target().values(), fit.target().class_of.data(), {}, {}},
        ensemble_(start_ensemble(Method::boosting, options_.tree.criterion,
                                 fit.target().classes.size())) {
    if (fit.extras.validation) validation_.emplace(*fit.extras.validation, fit, *objective_);
    if (options_.held_out_share > 0) {
      held_out_ =
          hold_out(weights_, fit.target(), rows_.count, options_.held_out_share, options_.seed);
    }
    bagging_.emplace(fit.parameters, weights_, rows_.count, /*bootstrap=*/false);
  }

  Ensemble run() {
    const size_t outputs = objective_->outputs();
    ThreadPool pool(fit_.runtime, rows_.count * fit_.table.columns.size() * outputs);
    pool.expect_trees(options_.rounds * outputs);
    set_initial_scores(pool.caller());
    evaluate(pool);

    const TrainingSet data(fit_.table, fit_.schema, fit_.labels, pool);
    std::optional<BinnedTable> bins;
    if (options_.max_bins != kUnlimited) bins.emplace(data, weights_, options_.max_bins, pool);
    HistogramPool histograms(bins ? bins->histogram_size() : 0);
    growing_.resize(outputs == 1 ? 1 : pool.size());
    for (BoostedTree& tree : growing_) tree.sample.weights = weights_;
    const BoostingSettings settings{
        *objective_, rows_, options_.learning_rate,
        std::ldexp(options_.l2, -weights_.exponent - objective_->exponents().hessian),
        min_leaf_hessian(*objective_, weights_, rows_, pool.caller())};
    TreeBuilder builder(data, options_.tree, pool, [&](size_t worker) -> std::unique_ptr<Splitter> {
      if (!bins) return std::make_unique<GradientSplitter>(settings, tree_of(worker));
      return make_histogram_splitter(settings, tree_of(worker), *bins, histograms);
    });

    size_t best = 1;
    for (size_t round = 1; round <= options_.rounds && round - best <= options_.patience; ++round) {
      grow_round(round - 1, builder, pool);
      evaluate(pool);
      const bool stops_early = options_.patience != kUnlimited;
      if (!stops_early || validation_losses_[round] < validation_losses_[best]) best = round;
    }
    ensemble_.trees.resize(best * outputs);
    store_history("history.training", training_losses_);
    store_history("history.validation", validation_losses_);
    return std::move(ensemble_);
  }

 private:
  // With one output, all workers grow the same tree. With several, each grows its own.
  BoostedTree& tree_of(size_t worker) { return growing_[objective_->outputs() == 1 ? 0 : worker]; }

  void set_initial_scores(Worker& worker) {
    ensemble_.link = objective_->link();
    for (const double score : objective_->initial_scores(rows_, weights_, worker)) {
      ensemble_.initial_scores.push_back(objective_->to_model(score));
      score_ranges_.emplace_back(ensemble_.initial_scores.back());
      rows_.scores.insert(rows_.scores.end(), rows_.count, score);
      if (!validation_) continue;
      ScoredRows& rows = validation_->rows;
      rows.scores.insert(rows.scores.end(), rows.count, score);
    }
  }

  // Brings the predictions and the objective up to date with the scores, and records the losses.
  void evaluate(ThreadPool& pool) {
    update_predictions(*objective_, rows_, pool);
    objective_->update(rows_, weights_, pool.caller());
    training_losses_.push_back(mean_loss(*objective_, rows_, weights_, pool));
    if (!std::isfinite(training_losses_.back())) reject_divergence();
    if (held_out_) add_validation_loss(rows_, *held_out_, pool);
    if (!validation_) return;
    update_predictions(*objective_, validation_->rows, pool);
    add_validation_loss(validation_->rows, validation_->weights, pool);
  }

  // Early stopping could not compare losses that have overflowed.
  void add_validation_loss(const ScoredRows& rows, const Weights& weights, ThreadPool& pool) {
    validation_losses_.push_back(mean_loss(*objective_, rows, weights, pool));
    if (std::isfinite(validation_losses_.back())) return;
    throw InputError(
        "the validation loss is too large for a float; check that the validation y is on the scale "
        "of the training y, or lower learning_rate");
  }

  void grow_round(size_t round, TreeBuilder& builder, ThreadPool& pool) {
    const size_t outputs = objective_->outputs();
    if (round == 0 || bagging_->leaves_rows_out()) {
      drawn_rows_ = weighted_rows(bagging_->weights(round, fit_.target()), rows_.count);
    }
    // The leaves can update the scores themselves only if the tree is grown on every row.
    const bool has_all_rows = !held_out_ && !bagging_->leaves_rows_out();
    ensemble_.trees.resize((round + 1) * outputs);
    pool.for_each(pool.caller(), outputs, [&](Worker& worker, size_t output) {
      BoostedTree& growing = tree_of(worker.index);
      double* scores = &rows_.scores[output * rows_.count];
      growing.sample.rows = drawn_rows_;
      growing.scores = has_all_rows ? scores : nullptr;
      growing.gradients.compute(*objective_, rows_, weights_, output, worker);

      const Random random = bagging_->stream(round).derive(Purpose::tree, output);
      FlatTree& tree = ensemble_.trees[round * outputs + output];
      tree = outputs == 1 ? builder.grow(growing.sample, random)
                          : builder.grow_on_worker(worker, growing.sample, random);
      score_ranges_[output].add(tree);
      if (!has_all_rows) add_tree(tree, fit_.table, *objective_, scores, worker);
      if (validation_) {
        ScoredRows& rows = validation_->rows;
        add_tree(tree, validation_->table, *objective_, &rows.scores[output * rows.count], worker);
      }
      pool.finish_tree();
    });
  }

  void store_history(const std::string& name, const Numbers& losses) {
    for (const double loss : losses) {
      fit_.results.numbers(name).push_back(std::ldexp(loss, objective_->exponents().loss));
    }
  }

  FitContext& fit_;
  const std::unique_ptr<Objective> objective_;
  const BoostingOptions options_;
  Weights weights_;
  ScoredRows rows_;
  Ensemble ensemble_;
  std::optional<ValidationSet> validation_;
  std::optional<Weights> held_out_;  // the weights of the rows held out for early stopping
  std::optional<Bagging> bagging_;
  std::vector<u32> drawn_rows_;
  std::vector<BoostedTree> growing_;
  std::vector<ScoreRange> score_ranges_;  // one for each output
  Numbers training_losses_, validation_losses_;
};

// Turns the log-odds of one class into those of the other. Subtracting from 0 never gives -0.
void negate_scores(Ensemble& ensemble) {
  for (double& score : ensemble.initial_scores) score = 0 - score;
  for (FlatTree& tree : ensemble.trees) {
    for (FlatNode& node : tree.nodes) {
      if (node.is_leaf()) node.value = 0 - node.value;
    }
  }
}

// The booster always learns the log-odds of class 1, and negation is exact. So the declared order
// of the classes does not change a probability, even in its last bit.
Ensemble fit_boosting(FitContext& fit) {
  Ensemble ensemble = Booster(fit).run();
  if (first_class_is_positive(fit.target().classes)) negate_scores(ensemble);
  return ensemble;
}

}  // namespace

Learner gradient_boosting_learner() {
  return {"GradientBoosting", Method::boosting, boosting_parameters(), fit_boosting};
}

}  // namespace vectorforge
