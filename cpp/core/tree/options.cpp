#include "options.hpp"

#include "../support/arithmetic.hpp"
#include "../support/text.hpp"

#include <cstdlib>

namespace vectorforge {

namespace {

Criterion read_criterion(Parameters& parameters, const Target& target) {
  const Texts& names = criterion_names();
  const auto first = names.begin() + (target.is_classification() ? 0 : 2);
  const Texts allowed(first, target.is_classification() ? first + 2 : names.end());
  parameters.kept.texts("criterion") = {allowed.front()};
  for (const std::string& name : names) {
    const bool suits = std::count(allowed.begin(), allowed.end(), name);
    if (!suits && parameters.is_text("criterion", name))
      reject_for_mode(parameters, "criterion", target);
  }
  const size_t chosen = parameters.has("criterion") ? parameters.choice("criterion", allowed) : 0;
  return static_cast<Criterion>(static_cast<size_t>(first - names.begin()) + chosen);
}

Numbers read_monotonic(Parameters& parameters, const Schema& schema, const Target& target) {
  if (!parameters.has("monotonic_cst")) return {};
  const auto& features = schema.features;
  const Numbers signs = parameters.per_slot("monotonic_cst", features.size(), "column", 0,
                                            [&](const std::string& name) -> std::optional<size_t> {
                                              for (size_t j = 0; j < features.size(); ++j) {
                                                if (features[j].name == name) return j;
                                              }
                                              return std::nullopt;
                                            });
  bool any = false;
  for (size_t j = 0; j < signs.size(); ++j) {
    if (signs[j] == 0) continue;
    if (std::fabs(signs[j]) != 1) parameters.reject("monotonic_cst", "-1, 0 or 1 for each column");
    if (features[j].kind == Kind::category) {
      throw InputError("monotonic_cst constrains column " + quoted(features[j].name) +
                       ", whose categories have no order");
    }
    any = true;
  }
  if (any && target.classes.size() > 2) {
    throw InputError("monotonic_cst needs regression or two classes, but y has " +
                     std::to_string(target.classes.size()));
  }
  return any ? signs : Numbers{};
}

Strategy forced_strategy() {
  const char* setting = std::getenv("VECTORFORGE_SEARCH");
  const std::string name = setting ? setting : "";
  if (name.empty() || name == "auto") return Strategy::automatic;
  if (name == "sort") return Strategy::sort;
  if (name == "histogram") return Strategy::histogram;
  throw InputError("VECTORFORGE_SEARCH must be auto, sort or histogram, but is " + quoted(name));
}

}  // namespace

const Texts& criterion_names() {
  static const Texts names{"gini",           "entropy",  "squared_error",
                           "absolute_error", "quantile", "poisson"};
  return names;
}

double Loss::of(double target, double prediction) const {
  const PowerOfTwo scale(-target_exponent);
  const double error = scale(target) - scale(prediction);
  if (criterion == Criterion::absolute_error) return std::fabs(error);
  if (criterion == Criterion::quantile) return error * (error > 0 ? quantile : quantile - 1);
  if (criterion != Criterion::poisson) return error * error;
  const double mean = std::max(scale(prediction), scale(target) * 0x1p-200);
  return mean > 0 ? mean * relative_deviance(error / mean) : 0;
}

Loss read_loss(Criterion criterion, Parameters& parameters, const Target& target) {
  Loss loss;
  loss.criterion = criterion;
  if (criterion == Criterion::quantile) {
    loss.quantile = parameters.number("quantile", 0, 1);
    if (loss.quantile == 0 || loss.quantile == 1) {
      parameters.reject("quantile", "above 0 and below 1");
    }
  }
  if (criterion == Criterion::poisson && !(target.lowest >= 0 && target.highest > 0)) {
    throw InputError(target.lowest < 0
                         ? "the Poisson loss needs y that is not negative, but y has " +
                               format_number(target.lowest)
                         : "the Poisson loss needs some y above 0, but all are 0");
  }
  if (!target.is_classification()) {
    const double largest = std::max(std::fabs(target.lowest), std::fabs(target.highest));
    loss.target_exponent = largest == 0 ? 0 : exponent_above(largest) / 256 * 256;
  }
  return loss;
}

TreeOptions read_shape_options(Parameters& parameters, const Schema& schema, const Target& target) {
  TreeOptions options;
  options.max_depth = parameters.limit("max_depth", 0);
  options.max_leaf_nodes = parameters.limit("max_leaf_nodes", 2);
  options.min_samples_leaf = parameters.count("min_samples_leaf", 1);
  options.monotonic = read_monotonic(parameters, schema, target);
  options.mtry = schema.features.size();
  options.strategy = forced_strategy();
  return options;
}

TreeOptions read_tree_options(Parameters& parameters, const Schema& schema, const Target& target) {
  TreeOptions options = read_shape_options(parameters, schema, target);
  options.loss = read_loss(read_criterion(parameters, target), parameters, target);
  options.min_samples_split = parameters.count("min_samples_split", 2);
  options.min_weight_fraction_leaf = parameters.number("min_weight_fraction_leaf", 0, 0.5);
  options.min_impurity_decrease = parameters.number("min_impurity_decrease", 0);
  options.observed_threshold = parameters.choice("threshold", {"midpoint", "observed"}) == 1;
  options.random_cuts = parameters.choice("splitter", {"best", "random"}) == 1;
  return options;
}

size_t read_mtry(Parameters& parameters, size_t features) {
  return std::min(parameters.count("mtry", 1), features);
}

}  // namespace vectorforge
