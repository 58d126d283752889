#include "registry.hpp"

#include "../data/mode.hpp"
#include "several_targets.hpp"

// One line for each criterion: its name and its mode. The first of each mode is the default.
// The criterion's own file defines make_<name>_criterion.
#define VECTORFORGE_CRITERIA(ROW)        \
  ROW(gini, classification)              \
  ROW(entropy, classification)           \
  ROW(misclassification, classification) \
  ROW(squared_error, regression)         \
  ROW(absolute_error, regression)        \
  ROW(quantile, regression)              \
  ROW(poisson, regression)               \
  ROW(log_rank, survival)

namespace vectorforge {

using MakeCriterion = std::unique_ptr<Criterion>(CriterionSettings);

#define DECLARE(name, mode) MakeCriterion make_##name##_criterion;
VECTORFORGE_CRITERIA(DECLARE)
#undef DECLARE

static const std::vector<NamedLoss<MakeCriterion>>& criteria() {
#define LIST(name, mode) {#name, Mode::mode, make_##name##_criterion},
  static const std::vector<NamedLoss<MakeCriterion>> table{VECTORFORGE_CRITERIA(LIST)};
#undef LIST
  return table;
}

Texts criterion_names() { return loss_names(criteria()); }

std::shared_ptr<const Criterion> read_criterion(Parameters& parameters, const Labels& labels) {
  const Target& target = labels.largest_target();
  const auto& chosen = choose_loss(criteria(), parameters, "criterion", target.mode());
  CriterionSettings settings{chosen.name};
  settings.target_exponent = target.scale_exponent();
  std::unique_ptr<Criterion> criterion = chosen.make(std::move(settings));
  criterion->configure(parameters, target);
  if (labels.targets.size() == 1) return criterion;
  if (!criterion->make_joint_splitter())
    parameters.reject("criterion", target.is_classification()
                                       ? "\"gini\" or \"entropy\" for several columns of classes"
                                       : "\"squared_error\" for several columns of numbers");
  return for_several_targets(std::move(criterion));
}

std::shared_ptr<const Criterion> make_criterion(CriterionSettings settings) {
  for (const auto& criterion : criteria()) {
    if (criterion.name == settings.name) return criterion.make(std::move(settings));
  }
  throw std::logic_error("there is no criterion " + settings.name);
}

}  // namespace vectorforge
