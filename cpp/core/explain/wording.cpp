#include "wording.hpp"

#include "../support/text.hpp"
#include "output_names.hpp"

#include <set>

namespace vectorforge {

namespace {

// The headings of a tree's drawing, and the titles and legends of the charts.
const Texts kWords{"all rows",
                   "class",
                   "share",
                   "n",
                   "weight",
                   "mean",
                   "median",
                   "score",
                   "rate",
                   "risk",
                   "events",
                   "exposure",
                   "median time",
                   "time at risk",
                   "time",
                   "probability of survival",
                   "leaves",
                   "cross-validated error",
                   "round",
                   "mean loss",
                   "training",
                   "validation",
                   "share of the loss removed",
                   "rise in loss when shuffled",
                   "mean prediction",
                   "mean probability",
                   "mean risk"};

std::string on_one_line(std::string text, const std::string& subject) {
  const auto is_control = [](char byte) { return static_cast<unsigned char>(byte) < ' '; };
  std::replace_if(text.begin(), text.end(), is_control, ' ');
  if (text.find_first_not_of(' ') == std::string::npos)
    throw InputError(subject + " must not be blank");
  return text;
}

std::set<std::string> names_in(const Model& model, const Texts& others) {
  std::set<std::string> names(others.begin(), others.end());
  for (size_t j = 0; j < model.feature_count(); ++j) names.insert(model.feature(j).name);
  for (const NamedOutput& output : named_outputs(model)) names.insert(output.name);
  const std::vector<TargetColumn>& targets = model.ensemble.outcome.targets;
  for (size_t j = 0; j < targets.size(); ++j) {
    names.insert(target_name(targets[j].name, j));
    for (size_t k = 0; k < targets[j].classes.size(); ++k)
      names.insert(targets[j].classes.label(k));
  }
  return names;
}

bool is_category(const Schema& schema, const std::string& key) {
  return std::any_of(schema.features.begin(), schema.features.end(), [&](const Feature& column) {
    const std::string prefix = column.name + "=";
    return column.find(key) ||
           (key.rfind(prefix, 0) == 0 && column.find(key.substr(prefix.size())));
  });
}

std::string looked_up(const std::map<std::string, std::string>& labels, const std::string& own,
                      bool quotes) {
  const auto found = labels.find(own);
  return found != labels.end() ? found->second : quotes ? quoted_if_needed(own) : own;
}

}  // namespace

Wording::Wording(const Model& model, const Record& arguments, const Texts& other_names) {
  const Texts units = texts_of(arguments, "time_unit", "one text, such as \"days\"");
  if (units.size() > 1) throw InputError("time_unit must be one text, such as \"days\"");
  if (!units.empty() && !model.ensemble.outcome.is_survival())
    throw InputError("time_unit is the unit of survival times, but this is not a survival model");
  if (!units.empty()) time_unit_ = on_one_line(units[0], "time_unit");

  const std::string expected = "new names by old name, in a dict or a named vector of text";
  const Texts labels = texts_of(arguments, "labels", expected);
  if (labels.empty()) return;
  const Texts keys = texts_of(arguments, "labels.keys");
  if (keys.size() != labels.size()) throw InputError("labels must be " + expected);
  const std::set<std::string> names = names_in(model, other_names);
  for (size_t k = 0; k < keys.size(); ++k) {
    const std::string label = on_one_line(labels[k], "the label of " + quoted(keys[k]));
    const std::string key = names.count(keys[k]) ? keys[k] : as_class_label(model, keys[k]);
    if (names.count(key)) {
      names_[key] = label;
    } else if (is_category(model.schema, key)) {
      categories_[key] = label;
    } else if (std::count(kWords.begin(), kWords.end(), key)) {
      words_[key] = label;
    } else {
      throw InputError("labels names " + quoted(key) +
                       ", but the model has no such column, class or category, and no plot has "
                       "such a heading");
    }
  }
}

std::string Wording::name(const std::string& own, bool quotes) const {
  return looked_up(names_, own, quotes);
}

std::string Wording::category(const std::string& column, const std::string& own,
                              bool quotes) const {
  const auto found = categories_.find(column + "=" + own);
  return found != categories_.end() ? found->second : looked_up(categories_, own, quotes);
}

std::string Wording::word(const std::string& own) const { return looked_up(words_, own, false); }

std::string Wording::time(const std::string& number) const {
  return time_unit_.empty() ? number : number + " " + time_unit_;
}

std::string Wording::time_heading(const std::string& own) const {
  return word(own) + (time_unit_.empty() ? "" : " (" + time_unit_ + ")");
}

Texts texts_of(const Record& arguments, const std::string& name, const std::string& expected) {
  if (!arguments.numbers_in(name).empty())
    throw InputError(name + " must be " + (expected.empty() ? "text" : expected));
  const auto* texts = std::get_if<Texts>(arguments.find(name));
  return texts ? *texts : Texts{};
}

std::string as_class_label(const Model& model, const std::string& key) {
  if (model.classes.kind != LabelKind::boolean || (key != "TRUE" && key != "FALSE")) return key;
  return key == "TRUE" ? "true" : "false";
}

}  // namespace vectorforge
