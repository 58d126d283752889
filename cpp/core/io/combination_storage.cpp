// How a model's trees are combined, in the model file.
#include "../data/class_order.hpp"
#include "storage.hpp"

namespace vectorforge {

namespace {

const Texts kLinks{"identity", "log", "logit", "softmax"};

struct CombinationWriter : CombinationVisitor {
  explicit CombinationWriter(Record& to) : record(to) {}

  void visit(const TreeMean&) override {}
  void visit(const ScoreSum& sum) override {
    record.texts("boosting.link") = {kLinks[static_cast<size_t>(sum.link)]};
    record.numbers("boosting.initial") = sum.initial_scores;
    if (!sum.score_quantiles.empty()) record.numbers("boosting.quantiles") = sum.score_quantiles;
  }
  void visit(const WeightedVote& vote) override { record.numbers("trees.weight") = vote.weights; }

  Record& record;
};

ScoreSum read_sum(const Record& record, ArrayReader& scores, const Classes& classes,
                  const Outcome& outcome) {
  ArrayReader link(record, "boosting.link"), quantiles(record, "boosting.quantiles");
  ScoreSum sum(static_cast<Link>(link.choice(kLinks)), {});
  const size_t count = classes.size(), targets = outcome.targets.size();
  if (outcome.is_survival() && sum.link != Link::log) link.reject("does not suit survival");
  if (count == 0 ? sum.link > Link::log : sum.link != (count == 2 ? Link::logit : Link::softmax))
    link.reject("does not suit the classes");
  while (sum.link == Link::identity && targets == 0 && quantiles.remaining())
    sum.score_quantiles.push_back(quantiles.number(0, 1));
  quantiles.expect_end();
  const size_t outputs = std::max<size_t>(1, sum.score_quantiles.size() + targets);
  sum.initial_scores.resize(sum.link == Link::softmax ? count : outputs);
  for (double& score : sum.initial_scores) score = scores.finite();
  sum.scores_first_class = first_class_is_positive(classes);
  return sum;
}

}  // namespace

void write_combination(const Combination& combination, Record& record) {
  CombinationWriter writer(record);
  combination.accept(writer);
}

Ensemble read_combination(const Record& record, const Classes& classes, size_t trees) {
  Ensemble ensemble;
  ensemble.classes = classes.size();
  const Outcome& outcome = ensemble.outcome = read_outcome(record, classes.size());
  ArrayReader scores(record, "boosting.initial"), weights(record, "trees.weight");
  bool suits = outcome.baseline_hazard.empty() && !(outcome.has_offset && classes.size());
  if (scores.remaining() || ArrayReader(record, "boosting.link").remaining()) {
    ensemble.combine_by(read_sum(record, scores, classes, outcome));
    suits = outcome.baseline_hazard.size() == outcome.event_times.size() &&
            !outcome.has_several_classifications() && !(outcome.has_offset && classes.size() > 2);
  } else if (weights.remaining()) {
    WeightedVote vote{Numbers(trees)};
    for (double& weight : vote.weights) weight = weights.number(0x1p-500, 0x1p500);
    ensemble.combine_by(std::move(vote));
    suits &= outcome.targets.empty() && !outcome.is_survival();
  } else if (ArrayReader(record, "type").text() == "DecisionTree") {
    // A tree and a forest of one tree have the same arrays, so only the type tells them apart.
    ensemble.combine_by(SingleTree());
  } else {
    ensemble.combine_by(TreeMean());
  }
  scores.expect_end(), weights.expect_end();
  if (!suits) reject_file("its kinds of outcome do not go together");
  if (trees % ensemble.trees_per_round() || (ensemble.combination->is_single_tree() && trees > 1))
    reject_file("it has the wrong number of trees");
  return ensemble;
}

}  // namespace vectorforge
