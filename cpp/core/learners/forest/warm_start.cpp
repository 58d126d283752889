#include "warm_start.hpp"

#include "../../data/class_order.hpp"
#include "../../model/survival_curves.hpp"

namespace vectorforge {

namespace {

[[noreturn]] void refuse(const std::string& reason) {
  throw InputError("warm_start cannot add to this forest: " + reason);
}

}  // namespace

std::vector<FlatTree> warm_start_trees(const Model& earlier, FitContext& fit, size_t ntrees) {
  const std::vector<FlatTree>& trees = earlier.ensemble.trees;
  if (!earlier.ensemble.combined_by<TreeMean>()) refuse("the earlier model is not a forest");
  if (earlier.ensemble.leaves_have_curves() && !has_log_risks(earlier.ensemble))
    refuse("its risks are on the scale of vectorforge 0.2.0; fit it again without warm_start");
  if (ntrees < trees.size())
    refuse("ntrees is below the " + std::to_string(trees.size()) + " that it has");
  const Classes& classes = fit.classes() ? fit.target().classes : Classes{};
  if (earlier.ensemble.features.describe_all(earlier.schema).features != fit.schema.features ||
      earlier.classes.texts != classes.texts || earlier.classes.numbers != classes.numbers) {
    refuse("its columns, categories or classes have changed");
  }
  if (!is_alike(earlier.ensemble.outcome, fit.outcome))
    refuse("the columns or the kind of y, or whether there is an offset, have changed");
  if (earlier.ensemble.outcome.event_times != fit.outcome.event_times)
    refuse("the times of its events have changed");
  const Record kept = fit.parameters.stored();
  for (const char* name : {"criterion", "quantile", "monotonic_cst"}) {
    if (earlier.parameters.differs_from(kept, name)) refuse(std::string(name) + " has changed");
  }
  if (kept.find("monotonic_cst") &&
      first_class_is_positive(earlier.classes) != first_class_is_positive(classes)) {
    refuse("the order of its classes has changed, which reverses monotonic_cst");
  }
  bool mixed = earlier.results.differs_from(fit.results, "fingerprint");
  if (mixed && ntrees == trees.size() && !earlier.results.numbers_in("fingerprint").empty()) {
    refuse("ntrees must rise, or no tree would see the new rows");
  }
  for (const char* name : {"seed", "bootstrap", "max_samples", "weighted_draws"}) {
    mixed |= earlier.parameters.differs_from(kept, name);
  }
  // Out-of-bag results repeat each tree's draw of rows, which needs the same rows and parameters.
  if (mixed && (fit.parameters.flag("oob_score") || fit.parameters.flag("oob_importance"))) {
    refuse("out-of-bag results need the same rows, seed, bootstrap and max_samples");
  }
  if (mixed && kept.find("intervals")) {
    refuse("intervals need the same rows, seed, bootstrap and max_samples");
  }
  if (mixed) fit.results.numbers("fingerprint").clear();
  return trees;
}

}  // namespace vectorforge
