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
  ROW(cox, survival)

namespace vectorforge {

using MakeObjective = std::unique_ptr<Objective>(Parameters&, const Target&);

#define DECLARE(name, mode) MakeObjective make_##name##_objective;
VECTORFORGE_OBJECTIVES(DECLARE)
#undef DECLARE

static const std::vector<NamedLoss<MakeObjective>>& objectives() {
#define LIST(name, mode) {#name, Mode::mode, make_##name##_objective},
  static const std::vector<NamedLoss<MakeObjective>> table{VECTORFORGE_OBJECTIVES(LIST)};
#undef LIST
  return table;
}

Texts objective_names() { return loss_names(objectives()); }

std::unique_ptr<Objective> read_objective(Parameters& parameters, const Target& target) {
  const auto& chosen = choose_loss(objectives(), parameters, "loss", target.mode());
  if (chosen.name != "tweedie") {
    if (parameters.number("tweedie_power") != kDefaultTweediePower)
      parameters.reject("tweedie_power", "left out, unless you give loss=\"tweedie\"");
    parameters.discard("tweedie_power");
  }
  return chosen.make(parameters, target);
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
