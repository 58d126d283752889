#include "storage.hpp"

#include "../criteria/registry.hpp"
#include "../criteria/several_targets.hpp"
#include "../data/class_order.hpp"
#include "feature_storage.hpp"
#include "format_storage.hpp"
#include "term_storage.hpp"
#include "value_rules.hpp"

#include <unordered_set>

namespace vectorforge {

namespace {

template <class Enum>
const std::string& name_of(Enum value, const Texts& names) {
  return names[static_cast<size_t>(value)];
}

std::shared_ptr<const Criterion> read_stored_criterion(const Record& record,
                                                       const Ensemble& ensemble) {
  const Texts names = criterion_names();
  ArrayReader name(record, "loss.criterion");
  auto criterion =
      make_criterion({names[name.choice(names)], ArrayReader(record, "loss.quantile").number(0, 1),
                      static_cast<int>(ArrayReader(record, "loss.exponent").number(-1024, 1024))});
  const bool is_joint = ensemble.has_joint_trees();
  const bool has_classes =
      is_joint ? ensemble.outcome.has_several_classifications() : ensemble.trees_have_classes();
  if (criterion->has_classes() != has_classes || (is_joint && criterion->stores_split_values()))
    name.reject("does not suit the model");
  if (!ensemble.trees_predict_y()) return nullptr;
  if (is_joint) return for_several_targets(std::move(criterion));
  return criterion;
}

// The stored order must be the one that a fit derives from the stored levels.
void read_class_order(const Record& record, Classes& classes) {
  ArrayReader levels(record, "classes.level"), positions(record, "classes.position");
  DeclaredLevels declared;
  while (levels.remaining()) declared.labels.push_back(levels.text());
  if (!declared.labels.empty())
    declared.is_ordered = ArrayReader(record, "classes.ordered").index(2);
  try {
    declare_order(classes, declared);
  } catch (const InputError&) {
    levels.reject("lacks a class");
  }
  if (classes.declared.labels != declared.labels) levels.reject("is not a declared order");
  for (const u32 level : classes.level_of) {
    if (positions.index(declared.labels.size()) != level) positions.reject("does not match");
  }
  positions.expect_end();
}

}  // namespace

void write_schema(const Schema& schema, Record& record) {
  record.numbers("columns.named") = {static_cast<double>(schema.named)};
  if (!schema.has_format_1_rules) record.numbers("columns.rules") = {2};
  if (schema.has_underscores) record.numbers("columns.underscores") = {1};
  if (schema.has_exact_labels) record.numbers("columns.exact") = {1};
  Texts &names = record.texts("columns.name"), &kinds = record.texts("columns.kind");
  Numbers& counts = record.numbers("columns.levels");
  Texts& labels = record.texts("levels.label");
  for (const Feature& feature : schema.features) {
    names.push_back(feature.name), kinds.push_back(name_of(feature.kind, kind_names()));
    counts.push_back(static_cast<double>(feature.levels.size()));
    labels.insert(labels.end(), feature.levels.begin(), feature.levels.end());
  }
  for (const auto& [column, omitted] : schema.omitted_labels) {
    record.numbers("abridged.column").push_back(static_cast<double>(column));
    record.numbers("abridged.omitted").push_back(static_cast<double>(omitted));
  }
  write_formats(schema, record), write_terms(schema, record);
}

Schema read_schema(const Record& record) {
  Schema schema;
  schema.named = ArrayReader(record, "columns.named").index(2);
  schema.has_underscores = record.find("columns.underscores");
  schema.has_exact_labels = record.find("columns.exact");
  schema.has_format_1_rules = !record.find("columns.rules");
  if (!schema.has_format_1_rules) ArrayReader(record, "columns.rules").number(2, 2);
  ArrayReader names(record, "columns.name"), kinds(record, "columns.kind");
  ArrayReader counts(record, "columns.levels"), labels(record, "levels.label");
  if (names.remaining() > kMaxColumns) names.reject("has too many elements");
  ArrayReader abridged(record, "abridged.column"), omitted(record, "abridged.omitted");
  while (abridged.remaining()) {
    const u32 column = abridged.index(names.remaining());
    if (!schema.omitted_labels.emplace(column, omitted.index(kMaxRows + 1)).second)
      abridged.reject("has a repeat");
  }
  omitted.expect_end();
  std::unordered_set<std::string> seen{""};
  do {
    Feature feature{names.text(), static_cast<Kind>(kinds.choice(kind_names())), {}};
    if (!seen.insert(feature.name).second) names.reject("has an empty or repeated name");
    feature.levels.resize(counts.index(labels.remaining() + 1));
    if (schema.omitted_labels.count(schema.features.size())
            ? feature.kind != Kind::category
            : feature.levels.empty() == (has_levels(feature.kind) && feature.kind != Kind::text))
      counts.reject("does not match the kinds");
    for (std::string& label : feature.levels) label = labels.text();
    schema.features.push_back(std::move(feature));
  } while (names.remaining());
  kinds.expect_end(), counts.expect_end(), labels.expect_end();
  read_formats(record, schema), read_terms(record, schema);
  return schema;
}

Classes read_classes(const Record& record) {
  Classes classes;
  classes.kind =
      static_cast<LabelKind>(ArrayReader(record, "classes.kind").choice(label_kind_names()));
  ArrayReader labels(record, "classes.label");
  if (labels.remaining() > kMaxClasses) labels.reject("has too many elements");
  const auto add = [&](auto& list, const auto& label) {
    if (!list.empty() && !(list.back() < label)) labels.reject("is not in order");
    list.push_back(label);
  };
  while (labels.remaining()) {
    if (classes.kind == LabelKind::text) {
      add(classes.texts, labels.text());
    } else {
      add(classes.numbers, classes.kind == LabelKind::boolean ? labels.index(2) : labels.finite());
    }
  }
  read_class_order(record, classes);
  return classes;
}

void write_classes(const Classes& classes, Record& record) {
  record.texts("classes.kind") = {name_of(classes.kind, label_kind_names())};
  if (classes.kind == LabelKind::text) {
    record.texts("classes.label") = classes.texts;
  } else {
    record.numbers("classes.label") = classes.numbers;
  }
  if (classes.level_of.empty()) return;
  record.texts("classes.level") = classes.declared.labels;
  record.numbers("classes.position").assign(classes.level_of.begin(), classes.level_of.end());
  record.numbers("classes.ordered") = {static_cast<double>(classes.declared.is_ordered)};
}

static void write_ensemble(const Ensemble& ensemble, Record& record, Packer* packer) {
  write_outcome(ensemble.outcome, record);
  // The format has these arrays even for trees of scores, which have no criterion.
  const CriterionSettings criterion =
      ensemble.criterion ? ensemble.criterion->settings() : CriterionSettings{"squared_error"};
  record.texts("loss.criterion") = {criterion.name};
  record.numbers("loss.quantile") = {criterion.quantile};
  record.numbers("loss.exponent") = {static_cast<double>(criterion.target_exponent)};
  write_combination(*ensemble.combination, record);
  write_trees(ensemble, "", record, packer);
  write_uncertainty(ensemble, record, packer);
}

static Ensemble read_ensemble(const Record& record, const Schema& schema,
                              const FeatureMap& features, const Classes& classes) {
  Ensemble ensemble =
      read_combination(record, classes, ArrayReader(record, "trees.weight_exponent").remaining());
  ensemble.criterion = read_stored_criterion(record, ensemble);
  ensemble.features = features;
  read_trees(record, "", features.describe_all(schema), ensemble);
  read_uncertainty(record, schema, ensemble);
  const bool has_uncertainty = ensemble.intervals || !ensemble.targets.values.empty();
  if (has_uncertainty && !ensemble.outcome.is_plain())
    reject_file("it has intervals or kept targets, but no single number to predict");
  return ensemble;
}

static std::string fallback_prefix(size_t index) {
  return "fallback" + std::to_string(index) + ".";
}

// A fallback answers in the model's place, so it must give results of the same kinds and widths.
static void read_fallbacks(const Record& record, const Schema& schema, const Classes& classes,
                           Ensemble& ensemble) {
  ArrayReader columns(record, "fallbacks.column");
  if (columns.remaining() > kMaxFallbacks) columns.reject("has too many elements");
  while (columns.remaining()) {
    const u32 column = columns.index(schema.features.size());
    if (schema.features[column].kind != Kind::category)
      columns.reject("is not a column of categories");
    Record section = record.section(fallback_prefix(ensemble.fallbacks.size()));
    section.texts("type") = {"fallback"};
    Ensemble other = read_ensemble(section, schema, ensemble.features, classes);
    const Combination &own = *ensemble.combination, &theirs = *other.combination;
    if (typeid(own) != typeid(theirs) || !is_alike(ensemble.outcome, other.outcome) ||
        own.trees_per_round() != theirs.trees_per_round() ||
        own.quantiles() != theirs.quantiles() || !ensemble.intervals != !other.intervals ||
        ensemble.targets.values.empty() != other.targets.values.empty()) {
      reject_file("a fallback does not suit its model");
    }
    ensemble.fallbacks.push_back({column, std::make_shared<const Ensemble>(std::move(other))});
  }
}

Record to_record(const Model& model, Packer* packer) {
  Record record;
  record.texts("type") = {model.type};
  record.add_section("metadata.", model.metadata);
  record.add_section("parameters.", model.parameters);
  write_schema(model.schema, record);
  write_classes(model.classes, record);
  write_features(model.ensemble.features, record);
  write_ensemble(model.ensemble, record, packer);
  for (size_t k = 0; k < model.ensemble.fallbacks.size(); ++k) {
    const auto& [column, ensemble] = model.ensemble.fallbacks[k];
    record.numbers("fallbacks.column").push_back(column);
    Record section;
    write_ensemble(*ensemble, section, nullptr);
    record.add_section(fallback_prefix(k), section);
  }
  record.add_section("results.", model.results);
  return record;
}

std::string pack_model(const Model& model) {
  Packer packer;
  packer.add(to_record(model, &packer));
  // Only boosters repeat their thresholds, and have leaves short enough to gain much.
  return packer.finish(model.ensemble.combination->leaves_hold_scores());
}

Model loadable(Model model) {
  require_loadable([&] {
    Record record;
    record.texts("type") = {model.type};
    write_schema(model.schema, record), write_classes(model.classes, record);
    write_outcome(model.ensemble.outcome, record);
    write_combination(*model.ensemble.combination, record);
    write_features(model.ensemble.features, record);
    check_texts(record);
    read_features(record, read_schema(record));
    read_combination(record, read_classes(record), model.ensemble.trees.size());
    check_values(model.ensemble);
  });
  return model;
}

Model from_record(const Record& record) {
  const std::string type = ArrayReader(record, "type").text();
  Schema schema = read_schema(record);
  Classes classes = read_classes(record);
  Ensemble ensemble = read_ensemble(record, schema, read_features(record, schema), classes);
  read_fallbacks(record, schema, classes, ensemble);
  check_values(ensemble);
  Model model(type, record.section("parameters."), std::move(schema), std::move(classes),
              std::move(ensemble), record.section("results."));
  model.metadata = read_metadata(record);
  return model;
}

}  // namespace vectorforge
