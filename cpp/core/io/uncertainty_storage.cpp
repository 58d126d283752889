// The arrays of a model file that predict_quantiles and predict_interval read.
#include "../model/quantiles.hpp"
#include "storage.hpp"

namespace vectorforge {

namespace {

void write_function(const QuantileFunction& function, const std::string& prefix, Record& record) {
  if (function.empty()) return;
  record.numbers(prefix + "level") = function.levels;
  record.numbers(prefix + "value") = function.values;
}

QuantileFunction read_function(const Record& record, const std::string& prefix, double least,
                               double most) {
  QuantileFunction function;
  ArrayReader levels(record, prefix + "level"), values(record, prefix + "value");
  while (levels.remaining()) {
    function.values.push_back(least = values.number(least, most));
    function.levels.push_back(levels.number(function.empty() ? 0 : function.levels.back(), 1));
  }
  values.expect_end();
  return function;
}

void write_targets(const KeptTargets& targets, Record& record, Packer* packer) {
  if (targets.values.empty()) return;
  write_function(targets.calibration, "calibration.", record);
  record.numbers("targets.value") = targets.values;
  record.numbers("targets.weight") = targets.weights;
  Numbers& leaves = record.numbers("targets.leaf");
  for (size_t t = 0; t < targets.members.size(); ++t) {
    const size_t first = leaves.size();
    leaves.resize(first + targets.values.size());
    const std::vector<u32>& starts = targets.starts[t];
    for (u32 node = 0; node + 1 < starts.size(); ++node) {
      for (u32 i = starts[node]; i < starts[node + 1]; ++i) {
        leaves[first + targets.members[t][i]] = node;
      }
    }
    if (packer && leaves.size() >= Packer::kPieceSize) packer->drain(record);
  }
}

KeptTargets read_targets(const Record& record, const std::vector<FlatTree>& trees) {
  KeptTargets targets;
  ArrayReader values(record, "targets.value"), weights(record, "targets.weight");
  ArrayReader stored_leaves(record, "targets.leaf");
  for (const bool weighted = weights.remaining(); values.remaining();) {
    targets.values.push_back(values.number());
    if (weighted) targets.weights.push_back(weights.number());
  }
  for (size_t t = 0; !targets.values.empty() && t < trees.size(); ++t) {
    std::vector<u32> leaves(targets.values.size());
    for (u32& leaf : leaves) leaf = stored_leaves.index(trees[t].nodes.size());
    group_by_leaf(trees[t], leaves, targets.members.emplace_back(), targets.starts.emplace_back());
  }
  targets.calibration = read_function(record, "calibration.", 0, 1);
  weights.expect_end(), stored_leaves.expect_end();
  return targets;
}

IntervalModel read_intervals(const Record& record, const Schema& schema,
                             const FeatureMap& features) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  IntervalModel model;
  ArrayReader limits(record, "intervals.limits"), initial(record, "spread.initial");
  model.lowest = limits.number(-kInfinity, kLargest);
  model.highest = limits.number(std::max(model.lowest, -kLargest));
  model.errors = read_function(record, "intervals.", -kLargest, kLargest);
  if (model.errors.empty()) reject_file("its intervals have no errors");
  Ensemble spread = start_ensemble(ScoreSum(Link::log, {initial.number()}), nullptr, 0);
  limits.expect_end(), initial.expect_end();
  spread.features = features.with_prediction(schema);
  read_trees(record, "spread.", spread.features.describe_all(schema), spread);
  model.spread = std::make_shared<const Ensemble>(std::move(spread));
  return model;
}

void write_intervals(const IntervalModel& model, Record& record, Packer* packer) {
  record.numbers("intervals.limits") = {model.lowest, model.highest};
  write_function(model.errors, "intervals.", record);
  record.numbers("spread.initial") = model.spread->combined_by<ScoreSum>()->initial_scores;
  write_trees(*model.spread, "spread.", record, packer);
}

}  // namespace

void write_uncertainty(const Ensemble& ensemble, Record& record, Packer* packer) {
  write_targets(ensemble.targets, record, packer);
  if (ensemble.intervals) write_intervals(*ensemble.intervals, record, packer);
  if (!ensemble.later) return;
  Record section;
  section.numbers("column") = {static_cast<double>(ensemble.later->column)};
  section.numbers("latest") = {ensemble.later->latest};
  write_intervals(ensemble.later->intervals, section, nullptr);
  record.add_section("later.", section);
}

void read_uncertainty(const Record& record, const Schema& schema, Ensemble& ensemble) {
  ensemble.targets = read_targets(record, ensemble.trees);
  if (!record.find("intervals.limits")) return;
  if (ensemble.classes || ensemble.trees_per_round() > 1)
    reject_file("its intervals do not suit it");
  ensemble.intervals = read_intervals(record, schema, ensemble.features);
  if (!record.find("later.column")) return;
  ArrayReader columns(record, "later.column");
  const u32 column = columns.index(schema.features.size());
  if (!is_temporal(schema.features[column].kind))
    columns.reject("is not a column of dates or times");
  ensemble.later = {column, ArrayReader(record, "later.latest").number(),
                    read_intervals(record.section("later."), schema, ensemble.features)};
}

}  // namespace vectorforge
