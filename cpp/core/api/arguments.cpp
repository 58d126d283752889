#include "arguments.hpp"

#include "../data/class_order.hpp"
#include "../learners/learner.hpp"

namespace vectorforge {

// The file has the groups end to end, with -1 after each.
static void add_groups(const Schema& schema, const std::string& name, const Numbers& flat,
                       Record& answer) {
  Numbers positions, &groups = answer.numbers(name + ".keys");
  Texts names;
  double group = 0;
  for (const double position : flat) {
    group += position < 0;
    if (!(position >= 0 && position < static_cast<double>(schema.features.size()))) continue;
    names.push_back(schema.features[static_cast<size_t>(position)].name);
    positions.push_back(position), groups.push_back(group);
  }
  answer.entries.push_back({name, schema.named ? Record::Array(names) : positions});
}

// Weights by label stay with their classes in a refit, whatever order the next y declares.
static void add_by_class(const Classes& classes, const std::string& name, Numbers weights,
                         Record& answer) {
  const std::vector<size_t> ranks = declared_ranks(classes);
  Numbers& keys = answer.numbers(name + ".keys") = Numbers(ranks.size());
  for (size_t k = 0; k < ranks.size(); ++k) keys[ranks[k]] = static_cast<double>(k);
  weights.resize(ranks.size(), 1);
  answer.numbers(name) = std::move(weights);
}

static void add_boosters(const Record& boosters, const std::string& prefix, Record& answer) {
  static const std::pair<const char*, const char*> names[] = {
      {"rounds", "ntrees"},
      {"stumps", "stumps"},
      {"max_depth", "max_depth"},
      {"first_rate", "learning_rate"},
      {"last_rate", "last_learning_rate"},
      {"min_samples_leaf", "min_samples_leaf"},
      {"l2_regularization", "l2_regularization"},
      {"max_samples", "max_samples"},
      {"mtry", "mtry"}};
  const size_t count = boosters.numbers_in("rounds").size();
  if (count) answer.numbers(prefix + "boosters") = {static_cast<double>(count)};
  for (size_t b = 0; b < count; ++b) {
    for (const auto& [stored, name] : names) {
      if (const Numbers& values = boosters.numbers_in(stored); b < values.size())
        answer.entries.push_back(
            {prefix + "booster" + std::to_string(b + 1) + "_" + name, Numbers{values[b]}});
    }
  }
}

Record chosen_parameters(const Model& model) {
  Record answer;
  if (!model.parameters.has_word("ntrees", "auto")) return answer;
  answer.numbers("ntrees") = {static_cast<double>(model.ensemble.rounds())};
  add_boosters(model.results.section("boosters."), "", answer);
  for (size_t j = 0; j < model.ensemble.outcome.targets.size(); ++j) {
    add_boosters(model.results.section("output" + std::to_string(j) + ".boosters."),
                 "output" + std::to_string(j + 1) + "_", answer);
  }
  return answer;
}

Record constructor_arguments(const Model& model) {
  Record answer;
  for (const Parameter& parameter : find_learner(model.type)->parameters) {
    const std::string& name = parameter.name;
    const Record::Array* stored = model.parameters.find(name);
    // A file leaves out a limit that was not set, even where the default is to have one.
    if (!stored && parameter.type != Parameter::limit) continue;
    const Numbers& numbers = model.parameters.numbers_in(name);
    const char* form = "value";
    if (!numbers.empty() && parameter.type == Parameter::groups) {
      form = "groups", add_groups(model.schema, name, numbers, answer);
    } else if (!numbers.empty() && name == "class_weight") {
      form = "by_class", add_by_class(model.classes, name, numbers, answer);
    } else if (!numbers.empty() && name == "cost") {
      form = "by_pair", add_by_class(model.classes, name, {}, answer);
      answer.numbers(name) = numbers;
    } else {
      if (numbers.size() == 1 && parameter.type == Parameter::flag) form = "flag";
      if (numbers.size() > (parameter.type == Parameter::numbers ? 0 : 1)) form = "list";
      answer.entries.push_back({name, stored ? *stored : kNone});
    }
    answer.texts("name").push_back(name);
    answer.texts("form").push_back(form);
  }
  return answer;
}

}  // namespace vectorforge
