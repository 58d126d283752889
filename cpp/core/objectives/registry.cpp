#include "registry.hpp"

#include "../data/mode.hpp"

// One line for each objective: its name and its mode. The first of each mode is the default.
// The objective's own file defines make_<name>_objective.
#define VECTORFORGE_OBJECTIVES(ROW) \
  ROW(log_loss, classification)     \
  ROW(squared_error, regression)    \
  ROW(absolute_error, regression)   \
  ROW(huber, regression)            \
  ROW(quantile, regression)         \
  ROW(poisson, regression)          \
  ROW(gamma, regression)            \
  ROW(tweedie, regression)          \
  ROW(cox, survival)                \
  ROW(lambdarank, regression)

namespace vectorforge {

using MakeObjective = std::unique_ptr<Objective>(Parameters&, const Target&);

#define DECLARE(name, mode) MakeObjective make_##name##_objective;
VECTORFORGE_OBJECTIVES(DECLARE)
#undef DECLARE
MakeObjective make_user_objective;

static const std::vector<NamedLoss<MakeObjective>>& objectives() {
#define LIST(name, mode) {#name, Mode::mode, make_##name##_objective},
  static const std::vector<NamedLoss<MakeObjective>> table{
      VECTORFORGE_OBJECTIVES(LIST){kFunction, Mode::regression, make_user_objective}};
#undef LIST
  return table;
}

bool ranks(const Parameters& parameters) {
  return parameters.allows("loss", "lambdarank") && parameters.is_word("loss", "lambdarank");
}

bool scores_freely(const Parameters& parameters) {
  return ranks(parameters) ||
         (parameters.allows("loss", kFunction) && parameters.is_word("loss", kFunction));
}

Texts objective_names() { return loss_names(objectives()); }

constexpr double kDefaultTweediePower = 1.5;

// Every parameter that read_objective or an objective reads.
static const ParameterTable& objective_parameters() {
  static const ParameterTable table{
      {"loss", Parameter::word, kNone, one_of(objective_names()),
       "What boosting minimises. The default is log loss for classes, Cox's for survival, "
       "and else squared error. A function takes y and the raw scores, and returns gradients and "
       "hessians."},
      {"quantile", Parameter::several, kNone, strictly_between(0, 1),
       "The quantile to predict, or several. Giving it chooses the quantile loss, which otherwise "
       "predicts the median."},
      {"tweedie_power", Parameter::number, kDefaultTweediePower, between(1, 2),
       "For the Tweedie loss, the power of the mean that the variance grows as: 1 is Poisson, and "
       "2 is Gamma."},
      {"huber_quantile", Parameter::number, kNone, strictly_between(0, 1),
       "Drop-in classes only: the quantile of the absolute residuals that is Huber's delta."},
  };
  return table;
}

const Parameter& objective_parameter(const std::string& name) {
  for (const Parameter& row : objective_parameters()) {
    if (row.name == name) return row;
  }
  throw std::logic_error("no objective has the parameter " + name);
}

std::unique_ptr<Objective> read_objective(Parameters& parameters, const Target& target) {
  if (scores_freely(parameters) && target.is_classification()) {
    throw InputError(
        "a loss function and loss=\"lambdarank\" take y as numbers, and predict a score; code the "
        "classes as numbers, and leave out mode, class_weight, cost and any metric of classes, "
        "for which sample_weight and a metric function can stand in");
  }
  const auto& chosen = choose_loss(objectives(), parameters, "loss", target.mode());
  if (chosen.name != "tweedie") {
    if (parameters.number("tweedie_power") != kDefaultTweediePower)
      parameters.reject("tweedie_power", "left out, unless you give loss=\"tweedie\"");
    parameters.discard("tweedie_power");
  }
  return chosen.make(parameters, target);
}

std::unique_ptr<Objective> restore_objective(const Record& stored, const Target& target) {
  Record own;
  for (const Parameter& row : objective_parameters()) {
    if (const Record::Array* value = stored.find(row.name))
      own.entries.push_back({row.name, *value});
  }
  Parameters parameters(objective_parameters(), std::move(own));
  return read_objective(parameters, target);
}

std::unique_ptr<Objective> make_objective(const std::string& name, Parameters& parameters,
                                          const Target& target) {
  const auto is_named = [&](const auto& objective) { return objective.name == name; };
  return std::find_if(objectives().begin(), objectives().end(), is_named)->make(parameters, target);
}

std::unique_ptr<Objective> make_objective(const std::string& name, const Target& target) {
  static const ParameterTable none;
  Parameters parameters(none, {});
  return make_objective(name, parameters, target);
}

}  // namespace vectorforge
