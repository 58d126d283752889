#include "inspection.hpp"

#include "../data/class_order.hpp"
#include "../data/terms.hpp"
#include "../explain/importance.hpp"
#include "../explain/node_tables.hpp"
#include "../explain/output_names.hpp"
#include "../explain/rule_text.hpp"
#include "../explain/summary.hpp"
#include "../explain/term_table.hpp"
#include "../fitting/tree_parameters.hpp"
#include "../io/storage.hpp"
#include "../learners/single_tree.hpp"
#include "../resampling/bagging.hpp"
#include "../support/text.hpp"
#include "arguments.hpp"
#include "figures.hpp"

namespace vectorforge {

namespace {

// The arguments of all questions.
const ParameterTable& question_arguments() {
  static const ParameterTable table = concatenate({
      {
          {"tree", Parameter::integer, 0, at_least(0), "Which tree, counting from 0."},
          {"max_depth", Parameter::limit, kNone, at_least(0), "The deepest nodes to show."},
          {"digits", Parameter::integer, kNone, between(1, 17), "The significant digits to show."},
          {"threshold_digits", Parameter::integer, 15, between(1, 17),
           "Those of thresholds in rules, without `digits`."},
          {"labels", Parameter::word, kNone, {}, "New names, by old name."},
          {"time_unit", Parameter::word, kNone, {}, "The unit of survival times."},
          {"surrogates", Parameter::flag, true, {}, "Whether rules show surrogate splits."},
          {"counts", Parameter::flag, true, {}, "Whether to give the classes' counts."},
          {"kind", Parameter::word, kNone, one_of({"impurity", "permutation"}),
           "Which importance."},
          {"rows", Parameter::integer, kNone, at_least(1), "The number of training rows."},
          {"weights", Parameter::numbers, kNone, at_least(0), "The training rows' weights."},
          {"bootstrap", Parameter::flag, true, {}, "Whether rows were drawn with replacement."},
          {"target", Parameter::integer, 0, at_least(0), "Which column of y, counting from 0."},
          {"column", Parameter::integer, 0, at_least(0), "Which column of X, counting from 0."},
          {"values", Parameter::numbers, kNone, {}, "The values of a term's source."},
          max_samples_parameter(),
          seed_parameter(),
      },
      BaggingVariants::parameter_rows(),
  });
  return table;
}

Record locate_targets(const Outcome& outcome, Record given) {
  const Texts& names = given.texts("names");
  const size_t count = outcome.targets.size(),
               width = static_cast<size_t>(given.numbers("width").at(0));
  const bool by_name = !names.empty() && !outcome.targets.at(0).name.empty();
  if (!by_name && width != count)
    throw InputError("y must have " + std::to_string(count) + " columns, but has " +
                     std::to_string(width));
  Record answer;
  for (size_t j = 0; j < count; ++j) {
    const std::string name = target_name(outcome.targets[j].name, j);
    const size_t found =
        by_name ? static_cast<size_t>(std::find(names.begin(), names.end(), name) - names.begin())
                : j;
    if (found == width)
      throw InputError("y has no column " + quoted(name) + ", which the model was fitted on");
    answer.numbers("position").push_back(static_cast<double>(found));
  }
  return answer;
}

Record describe(const Model& model) {
  Record record = describe_classes(model.classes);
  record.texts("type") = {model.type};
  Texts& columns = record.texts("columns");
  for (const Feature& feature : model.schema.features) columns.push_back(feature.name);
  record.numbers("terms") = {static_cast<double>(model.schema.terms.size())};
  record.numbers("underscores") = {static_cast<double>(model.schema.has_underscores)};
  record.texts("imported") = model.results.texts_in("imported.from");
  record.numbers("named") = {static_cast<double>(model.schema.named)};
  const Outcome& outcome = model.ensemble.outcome;
  Texts& targets = record.texts("targets");
  Numbers& class_counts = record.numbers("target_classes");
  for (const auto& [name, classes] : outcome.targets) {
    targets.push_back(target_name(name, targets.size()));
    class_counts.push_back(static_cast<double>(classes.size()));
  }
  record.numbers("targets_named") = {
      static_cast<double>(!targets.empty() && !outcome.targets[0].name.empty())};
  record.numbers("survival") = {static_cast<double>(outcome.is_survival())};
  record.numbers("ranks") = {static_cast<double>(model.is_ranker())};
  record.numbers("queries") = {
      static_cast<double>(model.is_ranker() || model.parameters.has_word("metric", "ndcg"))};
  record.numbers("scorecard") = {static_cast<double>(model.is_scorecard())};
  record.numbers("has_offset") = {static_cast<double>(outcome.has_offset)};
  record.numbers("rounds") = {static_cast<double>(model.ensemble.rounds())};
  size_t leaves = 0;
  for (const FlatTree& tree : model.ensemble.trees) leaves += tree.leaf_count();
  record.numbers("leaves") = {static_cast<double>(leaves)};
  record.numbers("trees_have_classes") = {static_cast<double>(model.ensemble.trees_have_classes())};
  record.numbers("quantiles") = model.ensemble.combination->quantiles();
  record.numbers("tree_weights") =
      model.ensemble.combination->tree_columns().numbers_in("tree_weight");
  return record;
}

// A row for each feature. The names of their `columns` lie end to end.
Record feature_table(const Model& model) {
  Record table;
  const FeatureMap& features = model.ensemble.features;
  for (u32 j = 0; j < model.feature_count(); ++j) {
    table.texts("feature").push_back(model.feature(j).name);
    table.texts("kind").push_back(feature_kind_names()[static_cast<size_t>(features.kind(j))]);
    const std::vector<u32> sources = features.sources({j});
    table.numbers("count").push_back(static_cast<double>(sources.size()));
    for (const u32 column : sources) table.texts("columns").push_back(model.feature(column).name);
  }
  return table;
}

// The class that `predict` would give for each row's out-of-bag probabilities, if it has any.
Numbers out_of_bag_classes(const Model& model) {
  const Numbers& shares = model.results.numbers_in("oob.prediction");
  const size_t width = model.classes.size();
  Numbers positions;
  for (size_t first = 0; width > 0 && first + width <= shares.size(); first += width)
    positions.push_back(std::isnan(shares[first]) ? kMissing
                                                  : model.costs.cheapest(&shares[first], width));
  return positions;
}

size_t chosen_tree(const Model& model, Parameters& arguments) {
  const size_t count = model.ensemble.trees.size();
  const size_t index = arguments.has("tree") ? arguments.integer("tree") : 0;
  if (index >= count) arguments.reject("tree", "from 0 to " + std::to_string(count - 1));
  return index;
}

std::optional<int> read_digits(Parameters& arguments) {
  if (!arguments.has("digits")) return std::nullopt;
  return static_cast<int>(arguments.integer("digits"));
}

}  // namespace

Record inspect(const Model& model, const std::string& question, const Record& given) {
  if (question == "locate_targets") return locate_targets(model.ensemble.outcome, given);
  if (std::optional<Record> answer = answer_for_figure(model, question, given))
    return std::move(*answer);
  Parameters arguments(question_arguments(), given);
  if (question == "describe") return describe(model);
  if (question == "classes") {
    const std::vector<TargetColumn>& targets = model.ensemble.outcome.targets;
    if (arguments.integer("target") >= targets.size())
      arguments.reject("target", "one of y's columns");
    return describe_classes(targets[arguments.integer("target")].classes);
  }
  if (question == "parameters") return model.parameters;
  if (question == "arguments") return constructor_arguments(model);
  if (question == "results") return model.results;
  if (question == "chosen") return chosen_parameters(model);
  if (question == "features") return feature_table(model);
  if (question == "splits") return split_table(model, arguments.flag("counts"));
  if (question == "terms") return term_table(model, Wording(model, given));
  if (question == "surrogates") return surrogate_table(model);
  if (question == "nodes")
    return node_arrays(model, model.ensemble.trees[chosen_tree(model, arguments)]);
  if (question == "pruning_path" && model.ensemble.combination->is_single_tree()) {
    return pruning_path(model);
  }
  Record answer;
  if (question == "schema") {
    write_schema(model.schema, answer);
  } else if (question == "term") {
    const auto term = model.schema.terms.find(arguments.integer("column"));
    if (term == model.schema.terms.end()) arguments.reject("column", "that of a term");
    apply_steps(term->second, answer.numbers("values") = given.numbers_in("values"));
  } else if (question == "summary") {
    answer.texts("text") = {summary(model)};
  } else if (question == "rules") {
    // Fifteen digits hide the binary noise of a midpoint such as 2.4499999999999997.
    Digits digits{static_cast<int>(arguments.integer("threshold_digits")), 4, 3};
    if (const std::optional<int> all = read_digits(arguments)) digits = {*all, *all, *all};
    answer.texts("text") = {rules(model, chosen_tree(model, arguments),
                                  arguments.integer("max_depth"), digits, Wording(model, given),
                                  arguments.flag("surrogates"))};
  } else if (question == "outputs") {
    for (const NamedOutput& output : named_outputs(model)) {
      answer.numbers("position").push_back(static_cast<double>(output.position));
      answer.texts("output").push_back(output.name);
      answer.texts("name").push_back(column_name_of(model, output));
    }
  } else if (question == "oob_classes") {
    answer.numbers("position") = out_of_bag_classes(model);
  } else if (question == "event_times") {
    answer.numbers("time") = model.ensemble.outcome.event_times;
  } else if (question == "draws") {
    const Numbers weights = arguments.has("weights") ? arguments.numbers("weights") : Numbers{};
    const size_t rows = weights.empty() ? arguments.integer("rows") : weights.size();
    const Bagging bagging(arguments, Weights::from(weights), rows, arguments.flag("bootstrap"),
                          BaggingVariants::read(arguments));
    answer.numbers("counts") = bagging.counts(arguments.integer("tree"));
  } else if (question == "importance") {
    if (arguments.word("kind") == "permutation") return permutation_importance(model);
    answer.numbers("importance") = impurity_importance(model.ensemble, model.schema);
  } else {
    throw InputError("a " + model.type + " has no " + quoted(question));
  }
  return answer;
}

}  // namespace vectorforge
