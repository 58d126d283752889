#include "tree_parameters.hpp"

#include "../criteria/registry.hpp"
#include "../data/class_order.hpp"
#include "../support/environment.hpp"
#include "../support/text.hpp"

namespace vectorforge {

namespace {

Strategy forced_strategy() {
  const ForcedSearch forced = environment().search;
  if (forced == ForcedSearch::none) return Strategy::automatic;
  return forced == ForcedSearch::sort ? Strategy::sort : Strategy::histogram;
}

}  // namespace

Numbers read_monotonic(Parameters& parameters, const Schema& schema, const Target& target) {
  if (!parameters.has("monotonic_cst")) return {};
  const auto& features = schema.features;
  const auto find_column = [&](const std::string& name) -> std::optional<size_t> {
    for (size_t j = 0; j < schema.columns(); ++j) {
      if (features[j].name == name) return j;
    }
    return std::nullopt;
  };
  Numbers signs = parameters.per_item("monotonic_cst", schema.columns(), "column", 0, find_column);
  bool any = false;
  for (size_t j = 0; j < signs.size(); ++j) {
    if (signs[j] == 0) continue;
    if (std::fabs(signs[j]) != 1) parameters.reject("monotonic_cst", "-1, 0 or 1 for each column");
    if (features[j].kind == Kind::category || features[j].kind == Kind::text) {
      throw InputError("monotonic_cst constrains column " + quoted(features[j].name) +
                       ", whose categories have no order");
    }
    // The signs are given for the positive class, and the builder constrains class 1.
    if (first_class_is_positive(target.classes)) signs[j] = -signs[j];
    any = true;
  }
  if (any && target.classes.size() > 2) {
    throw InputError("monotonic_cst needs regression or two classes, but y has " +
                     std::to_string(target.classes.size()));
  }
  signs.resize(features.size());
  return any ? signs : Numbers{};
}

ParameterTable shape_parameters(int max_depth, int min_samples_leaf) {
  return {
      {"max_depth", Parameter::limit, max_depth, at_least(0),
       "The most splits on the way to a leaf."},
      {"max_leaf_nodes", Parameter::limit, kNone, at_least(2),
       "The most leaves. With a limit, the tree grows best split first."},
      {"min_samples_leaf", Parameter::integer, min_samples_leaf, at_least(1),
       "The fewest rows in a leaf."},
      {"monotonic_cst", Parameter::numbers, kNone, between(-1, 1),
       "Exactly 1 (rising), -1 (falling) or 0, by column name or for each column."},
  };
}

TreeOptions read_shape_options(Parameters& parameters, const Schema& schema, const Target& target) {
  TreeOptions options;
  options.max_depth = parameters.integer("max_depth");
  options.max_leaf_nodes = parameters.integer("max_leaf_nodes");
  options.min_samples_leaf = parameters.integer("min_samples_leaf");
  options.monotonic = read_monotonic(parameters, schema, target);
  options.mtry = schema.features.size();
  options.strategy = forced_strategy();
  return options;
}

ParameterTable tree_parameters(int max_depth, bool plans) {
  Texts criteria = criterion_names();
  Parameter splitter{"splitter", Parameter::word, "best", one_of({"best", "random"}),
                     "Whether every threshold of a numeric column is tried, or a random one."};
  if (plans) {
    splitter.range = splitter.range.or_word("lookahead").or_word("optimal");
    splitter.meaning +=
        " \"lookahead\" chooses a split by the subtree that it leads to, and "
        "\"optimal\" finds the tree of least training loss.";
  } else {
    criteria.erase(std::find(criteria.begin(), criteria.end(), "misclassification"));
  }
  const ParameterTable splitting{
      {"criterion", Parameter::word, kNone, one_of(criteria),
       "What splits minimise. The default is Gini for classes, squared error for numbers, "
       "and the log-rank rule for survival, which AdaBoost does not take."},
      quantile_parameter(),
      {"min_samples_split", Parameter::integer, 2, at_least(2),
       "The fewest rows in a node that is split."},
      {"min_weight_fraction_leaf", Parameter::number, 0, between(0, 0.5),
       "The least share of all weight in a leaf."},
      {"min_impurity_decrease", Parameter::number, 0, at_least(0),
       "The least that a split must lower the mean training loss by."},
      {"threshold", Parameter::word, "midpoint", one_of({"midpoint", "observed"}),
       "Whether a threshold lies between two values, or is the value on the left."},
      splitter,
  };
  return concatenate({shape_parameters(max_depth, 1), splitting});
}

TreeOptions read_tree_options(Parameters& parameters, const Schema& schema, const Labels& labels) {
  if (labels.targets.size() > 1 && parameters.has("monotonic_cst"))
    parameters.reject("monotonic_cst", "left out for several columns of y");
  TreeOptions options = read_shape_options(parameters, schema, labels.target());
  options.criterion = read_criterion(parameters, labels);
  options.min_samples_split = parameters.integer("min_samples_split");
  options.min_weight_fraction_leaf = parameters.number("min_weight_fraction_leaf");
  options.min_impurity_decrease = parameters.number("min_impurity_decrease");
  options.observed_threshold = parameters.word("threshold") == "observed";
  options.random_cuts = parameters.word("splitter") == "random";
  return options;
}

Parameter ntrees_parameter(int ntrees) {
  return {"ntrees", Parameter::integer, ntrees, between(1, kMaxTrees),
          "The number of trees, or the most rounds of boosting."};
}

Parameter learning_rate_parameter(double learning_rate) {
  return {"learning_rate", Parameter::number, learning_rate, between(1e-12, 1000),
          "What each tree's contribution is multiplied by."};
}

Parameter quantile_parameter() {
  return {"quantile", Parameter::number, kNone, strictly_between(0, 1),
          "The quantile to predict. Giving it chooses the quantile loss, which otherwise predicts "
          "the median."};
}

Parameter mtry_parameter() {
  return {"mtry", Parameter::number, kNone, at_least(0),
          "How many columns each node draws, or below 1 their share. The default is all of them, "
          "except in a forest: their "
          "square root for classes and survival, and a third for numbers, but at least 3."};
}

Parameter derive_parameter() {
  return {"derive", Parameter::flag, "auto", one_of({"auto"}),
          "Whether trees also split on features derived from the columns: calendar parts and "
          "words, and "
          "in automatic boosting pairs of columns. \"auto\" is on for automatic boosting alone."};
}

Parameter seed_parameter() {
  return {"seed", Parameter::integer, 42, at_least(0), "The seed of every random choice."};
}

Parameter warm_start_parameter() {
  return {"warm_start",
          Parameter::flag,
          false,
          {},
          "Whether a fit keeps the trees that there are, and adds to them."};
}

size_t read_mtry(Parameters& parameters, size_t features) {
  const Numbers& given = parameters.raw_numbers("mtry");
  if (given.size() != 1 || !(given[0] > 0 && given[0] < kInfinity) ||
      (given[0] > 1 && given[0] != std::floor(given[0])))
    parameters.reject("mtry", "a whole number of columns, or a share of them between 0 and 1");
  if (given[0] < 1) {
    const double count = std::max(1.0, std::round(given[0] * static_cast<double>(features)));
    return parameters.store("mtry", {count}), static_cast<size_t>(count);
  }
  return std::min(parameters.integer("mtry"), features);
}

Random read_feature_sampling(Parameters& parameters, TreeOptions& options, bool needs_seed) {
  const size_t features = options.mtry;
  if (parameters.has("mtry")) options.mtry = read_mtry(parameters, features);
  options.draws_features = options.mtry < features;
  const Random random(parameters.integer("seed"));
  if (!needs_seed && !options.draws_features && !options.random_cuts) parameters.discard("seed");
  return random;
}

}  // namespace vectorforge
