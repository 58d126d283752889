#include "mode.hpp"

namespace vectorforge {

namespace {

// In the order of Mode.
const Texts& mode_names() {
  static const Texts names{"auto", "classification", "regression"};
  return names;
}

}  // namespace

Parameter mode_parameter(Parameter::Default default_mode) {
  const bool may_be_unstated = default_mode.array == Record::Array(kNone);
  return {"mode", Parameter::word, default_mode, one_of(mode_names()),
          std::string(
              "Whether y holds classes or numbers. \"auto\" takes a numeric y for regression.") +
              (may_be_unstated ? " None takes only a y that is clearly classes." : "")};
}

Mode read_mode(Parameters& parameters) {
  if (!parameters.has("mode") && parameters.is_optional("mode")) return Mode::unstated;
  const Texts& names = mode_names();
  const auto found = std::find(names.begin(), names.end(), parameters.word("mode"));
  return static_cast<Mode>(found - names.begin());
}

const std::string& mode_name(Mode mode) {
  return mode_names()[static_cast<size_t>(mode == Mode::survival ? Mode::regression : mode)];
}

void reject_for_mode(const Parameters& parameters, const std::string& name, Mode mode) {
  if (mode == Mode::survival) parameters.reject(name, "left out for a survival y");
  parameters.reject(
      name, mode == Mode::classification
                ? "one for classification, unless you give mode=\"regression\""
                : "left out or one for regression, unless you give mode=\"classification\"");
}

}  // namespace vectorforge
