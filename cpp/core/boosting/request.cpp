#include "request.hpp"

#include "../criteria/registry.hpp"
#include "../fitting/label_parameters.hpp"
#include "../fitting/tree_parameters.hpp"
#include "../objectives/registry.hpp"
#include "../resampling/bagging.hpp"
#include "../resampling/folds.hpp"
#include "../support/first_equal.hpp"
#include "../support/text.hpp"

#include <mutex>

namespace vectorforge {

namespace {

constexpr int kPlainLeafRows = 20;

struct Setting {
  const char* name;
  Parameter::Default plain;  // what "auto" stands for in a plain booster
  bool OpenSettings::* is_open;
};

const std::vector<Setting>& settings() {
  static const std::vector<Setting> table{
      {"ntrees", 1, &OpenSettings::rounds},
      {"max_depth", 6, &OpenSettings::depth},
      {"learning_rate", kPlainLearningRate, &OpenSettings::rate},
      {"min_samples_leaf", kPlainLeafRows, &OpenSettings::leaf},
      {"l2_regularization", 0, &OpenSettings::l2},
      {"max_samples", kNone, &OpenSettings::rows},
      {"mtry", kNone, &OpenSettings::mtry}};
  return table;
}

void check_functions(const FitContext& fit) {
  const UserFunctions& user = fit.runtime.user;
  for (const auto& [name, is_given] : {std::pair("loss", !!user.loss), {"metric", !!user.metric}}) {
    if (is_given || !fit.parameters.is_word(name, kFunction)) continue;
    throw InputError(
        std::string(name) +
        " was a function or another library's own, which a model does not keep; set it to refit");
  }
}

void check_ranking(const FitContext& fit) {
  const Parameters& parameters = fit.parameters;
  if (!needs_queries(parameters)) return;
  if (!fit.labels.groups.empty()) {
    const std::vector<u32> firsts = first_equal(fit.labels.groups);
    for (size_t row = 0; row < firsts.size(); ++row) {
      if (firsts[row] != row) return;
    }
    throw TooFewRows("each row has a value of groups to itself, so no query has two rows to rank");
  }
  throw InputError(std::string(ranks(parameters) ? "loss=\"lambdarank\"" : "metric=\"ndcg\"") +
                   " ranks the rows of each query, so give fit the query of each row as groups");
}

void read_drop_in_options(Parameters& parameters, BoostingRequest& request) {
  if (parameters.has("min_samples_split"))
    request.recipe.options.tree.min_samples_split = parameters.integer("min_samples_split");
  if (parameters.has("min_improvement")) {
    const int exponent = request.metric ? 0 : request.objective->exponents().loss;
    request.stopping.min_improvement = std::ldexp(parameters.number("min_improvement"), -exponent);
  }
  request.stopping.looks_back =
      parameters.has("stops_by_recent") && parameters.flag("stops_by_recent");
  request.scores_out_of_bag = parameters.has("oob_losses") && parameters.flag("oob_losses");
}

}  // namespace

void check_boosted_offsets(const FitContext& fit, const Objective& objective) {
  check_offsets(fit.labels.offsets, objective.link() != Link::identity);
  if (!fit.labels.offsets.empty() && objective.link() == Link::softmax) {
    throw InputError(
        "offset is added to one score, so y must be numbers or have two classes, but it has " +
        counted(fit.classes(), "class", "classes"));
  }
}

BoostingRequest read_boosting_request(FitContext& fit, std::optional<size_t> represented) {
  Parameters& parameters = fit.parameters;
  check_functions(fit), check_ranking(fit);
  BoostingRequest request;
  request.calls_back = fit.runtime.user.callback && !fit.extras.is_fallback;
  // Reading a parameter stores it, and several threads may ask for an objective at once.
  request.make_objective = [&fit, mutex = std::make_shared<std::mutex>()] {
    const std::lock_guard<std::mutex> lock(*mutex);
    return read_objective(fit.parameters, fit.target());
  };
  request.objective = request.make_objective();
  const bool is_automatic = parameters.is_word("ntrees", "auto");
  const Weights weights = fit.labels.canonical_weights();
  request.rows =
      represented.value_or(fit.labels.shard->total(weighted_rows(weights, fit.table.rows).size()));
  // Leaves of 20 rows would leave a small table with one split, or none.
  if (!is_automatic)
    parameters.settle("min_samples_leaf",
                      static_cast<double>(std::clamp<size_t>(request.rows / 4, 1, kPlainLeafRows)));
  for (const Setting& setting : settings()) {
    // A limit on the leaves takes the place of one on the depth.
    const bool is_unlimited = setting.is_open == &OpenSettings::depth &&
                              parameters.integer("max_leaf_nodes") != kUnlimited;
    request.open.*setting.is_open =
        parameters.settle(setting.name, is_unlimited ? kNone : setting.plain) && is_automatic;
  }

  request.l2_exponent = weights.exponent + request.objective->exponents().hessian;
  request.rounds = parameters.integer("ntrees");
  BoosterOptions& options = request.recipe.options;
  options.tree = read_shape_options(parameters, fit.schema, fit.target());
  options.tree.criterion = make_criterion({"squared_error"});
  options.learning_rate = parameters.number("learning_rate");
  options.l2 = std::ldexp(parameters.number("l2_regularization"), -request.l2_exponent);
  options.interactions = InteractionGroups::read(parameters, fit.schema);
  request.metric = StoppingMetric(parameters, *request.objective, fit.target());
  read_drop_in_options(parameters, request);
  check_boosted_offsets(fit, *request.objective);
  request.max_bins = parameters.integer("max_bins");
  request.stopping.patience = parameters.integer("early_stopping_rounds");
  request.seed = read_feature_sampling(parameters, options.tree, true);
  const RowSampler sampler(parameters, request.rows, /*bootstrap=*/false,
                           request.rows + fit.labels.merged_copies);
  request.recipe.row_share =
      static_cast<double>(sampler.count()) / static_cast<double>(request.rows);

  request.intervals = read_intervals(parameters, fit.labels);
  if (request.intervals && ranks(parameters))
    throw InputError(
        "intervals do not go with loss=\"lambdarank\", whose scores have only an order");
  if (request.intervals && request.objective->outputs() > 1) {
    throw InputError("intervals need one prediction for each row, but quantile has several");
  }
  if (is_automatic) {
    // Only a large table uses this, but a bad value should not wait for one.
    parameters.number("validation_fraction"), parameters.discard("validation_fraction");
    // None means all. The file must say so, since an absent value would be "auto" in a refit.
    if (!parameters.has("mtry")) parameters.store("mtry", {static_cast<double>(options.tree.mtry)});
    parameters.number_or("max_samples", 1);
  }
  return request;
}

void store_open_settings(const OpenSettings& open, Parameters& parameters) {
  for (const Setting& setting : settings()) {
    if (open.*setting.is_open) parameters.resolve(setting.name, "auto");
  }
}

}  // namespace vectorforge
