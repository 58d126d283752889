// Classification or regression: the parameter `mode`, and the choices that depend on it.
#pragma once

#include "../support/parameters.hpp"
#include "target.hpp"

namespace vectorforge {

// A default of None stands for Mode::unstated.
Parameter mode_parameter(Parameter::Default default_mode);
Mode read_mode(Parameters& parameters);
const std::string& mode_name(Mode mode);

// Refuses a parameter that only suits the other mode. The usual cause is a y of 0 and 1 that was
// taken for regression.
[[noreturn]] void reject_for_mode(const Parameters& parameters, const std::string& name, Mode mode);

// A criterion or an objective that users choose by name. `Make` is the type of its factory.
template <class Make>
struct NamedLoss {
  std::string name;
  Mode mode;
  Make* make;
};

template <class Make>
Texts loss_names(const std::vector<NamedLoss<Make>>& losses) {
  Texts names;
  for (const auto& loss : losses) names.push_back(loss.name);
  return names;
}

// The loss that a parameter names, which must suit the mode. For None, it is the quantile loss if
// `quantile` is given, and else the first one that suits the mode.
template <class Make>
const NamedLoss<Make>& choose_loss(const std::vector<NamedLoss<Make>>& losses,
                                   Parameters& parameters, const char* parameter, Mode mode) {
  std::string name = parameters.has(parameter) ? parameters.word(parameter) : "";
  if (parameters.has("quantile")) {
    if (mode == Mode::survival) reject_for_mode(parameters, "quantile", mode);
    if (!name.empty() && name != "quantile") {
      parameters.reject("quantile",
                        std::string("left out when ") + parameter + " is \"" + name + "\"");
    }
    if (mode == Mode::classification) {
      parameters.reject("quantile",
                        "left out for classification, unless you give mode=\"regression\"");
    }
    name = "quantile";
  }
  const auto chosen = std::find_if(losses.begin(), losses.end(), [&](const auto& loss) {
    return loss.mode == mode && (name.empty() || loss.name == name);
  });
  const auto needs_events = [&](const auto& loss) {
    return loss.name == name && loss.mode == Mode::survival;
  };
  if (chosen == losses.end() && std::any_of(losses.begin(), losses.end(), needs_events)) {
    throw InputError(std::string(parameter) + "=\"" + name +
                     "\" needs a survival y; make one with Surv(time, event)");
  }
  if (chosen == losses.end()) reject_for_mode(parameters, parameter, mode);
  parameters.resolve(parameter, chosen->name);
  return *chosen;
}

}  // namespace vectorforge
