#include "tree_models.hpp"

#include "../explain/output_names.hpp"
#include "../model/fallbacks.hpp"
#include "../model/prediction.hpp"
#include "tree_sums.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// The steps that sort a row's quantiles grow as the square of their number.
constexpr size_t kMostQuantiles = 32;

using Entries = std::vector<LeafEntry>;

class Translator : public CombinationVisitor {
 public:
  Translator(const Model& model, const FeatureSteps& features, std::optional<Value> offset,
             Program& program)
      : model_(model),
        ensemble_(model.ensemble),
        program_(program),
        trees_(program, model, features),
        count_(ensemble_.trees.size()),
        offset_(offset) {}

  void visit(const TreeMean& mean) override {
    if (ensemble_.classifies()) return average_shares(mean.is_single_tree());
    Values means = average_values();
    if (offset_) means[0] = means[0] * exponential(*offset_);
    add_numbers(means);
  }
  void visit(const ScoreSum& sum) override { add_scores(sum); }
  void visit(const WeightedVote& vote) override {
    ensemble_.classes ? count_votes(vote) : take_median(vote);
  }

 private:
  Values zeros(size_t count) { return Values(count, program_.constant(0)); }

  void add_numbers(const Values& values) {
    for (const NamedOutput& output : named_outputs(model_)) {
      program_.outputs.push_back(
          {ProgramOutput::prediction, column_name_of(model_, output), values[output.position].id});
    }
  }

  // With costs, the class is the cheapest, and not the one at `position`.
  void add_classes(Value position, const Values& shares) {
    if (model_.costs.is_given()) {
      Values savings = zeros(shares.size());
      for (size_t predicted = 0; predicted < shares.size(); ++predicted) {
        for (size_t actual = 0; actual < shares.size(); ++actual) {
          if (const double cost = model_.costs(actual, predicted); cost != 0)
            savings[predicted] = savings[predicted] - shares[actual] * cost;
        }
      }
      position = likeliest(savings);
    }
    if (offset_) position = position + (*offset_ - *offset_);  // It is missing if the offset is.
    add_class_outputs(model_.classes, "", position, shares, offset_.has_value());
  }

  // The mean is the first tree plus the mean difference from it, which rounds as `Mean` does.
  Values average_values() {
    const size_t width = ensemble_.leaf_width();
    double largest = 0;
    for (const FlatTree& tree : ensemble_.trees) {
      for (const FlatNode& node : tree.nodes)
        largest = std::max(largest, node.is_leaf() ? std::fabs(node.value) : 0);
      for (const LeafEntry& entry : tree.entries)
        largest = std::max(largest, std::fabs(entry.value));
    }
    const double scale = count_ > 1 && largest > 0x1p1000 ? 0x1p-22 : 1;
    const auto add_values = [&](size_t t, const FlatNode& leaf, Entries& entries) {
      if (!ensemble_.has_joint_trees()) return entries.push_back({0, leaf.value * scale});
      for (const auto& [output, value] : ensemble_.trees[t].entries_of(leaf))
        entries.push_back({output, value * scale});
    };
    Values means = trees_.sum(0, 1, zeros(width), {}, add_values);
    if (count_ == 1) return means;
    const Values differences = trees_.sum(1, count_, zeros(width), means, add_values);
    for (size_t k = 0; k < width; ++k) {
      means[k] = means[k] + differences[k] / static_cast<double>(count_);
      if (scale != 1) means[k] = means[k] / scale;
    }
    return means;
  }

  void average_shares(bool is_single_tree) {
    Values shares = trees_.sum(
        0, count_, zeros(ensemble_.leaf_width()), {},
        [&](size_t t, const FlatNode& leaf, Entries& entries) {
          for_each_output(ensemble_.trees[t], leaf,
                          [&](u32 output, double share) { entries.push_back({output, share}); });
        });
    for (Value& share : shares) share = count_ == 1 ? share : share / static_cast<double>(count_);
    if (ensemble_.classes) {
      // A single tree's leaf names its class.
      const auto add_class = [](size_t, const FlatNode& leaf, Entries& entries) {
        entries.push_back({0, leaf.value});
      };
      const Value position =
          is_single_tree ? trees_.sum(0, 1, zeros(1), {}, add_class)[0] : likeliest(shares);
      return add_classes(position, shares);
    }
    const Value* first = shares.data();
    for (size_t j = 0; j < ensemble_.outcome.targets.size(); ++j) {
      const auto& [name, classes] = ensemble_.outcome.targets[j];
      const Values own(first, first + classes.size());
      add_class_outputs(classes, target_name(name, j), likeliest(own), own);
      first += own.size();
    }
  }

  void add_scores(const ScoreSum& sum) {
    Values starts;
    for (const double score : sum.initial_scores)
      starts.push_back(offset_ ? score + *offset_ : program_.constant(score));
    Values scores =
        trees_.sum(0, count_, starts, {}, [&](size_t t, const FlatNode& leaf, Entries& entries) {
          entries.push_back({static_cast<u32>(t % starts.size()), leaf.value});
        });
    if (sum.link == Link::logit) {
      const Value odds = exponential(sum.scores_first_class ? 0 - scores[0] : scores[0]);
      const Value second = odds / (1 + odds);
      scores = {1 - second, second};
    } else if (sum.link == Link::softmax) {
      scores = softmax(scores);
    } else if (sum.link == Link::log) {
      for (Value& score : scores) score = exponential(score);
    }
    if (!ensemble_.classes)
      return add_numbers(sum.quantiles().empty() ? scores : in_order(scores, sum.quantiles()));
    add_classes(likeliest(scores), scores);
  }

  // Boosted quantiles can cross, so each output takes the score that has its quantile's rank.
  Values in_order(Values scores, const Numbers& quantiles) {
    if (scores.size() > kMostQuantiles)
      throw InputError("an export takes at most " + std::to_string(kMostQuantiles) + " quantiles");
    for (size_t pass = 0; pass < scores.size(); ++pass) {
      for (size_t k = pass % 2; k + 1 < scores.size(); k += 2) {
        const Value a = scores[k], b = scores[k + 1];
        scores[k] = if_above(a, b, b, a), scores[k + 1] = if_above(a, b, a, b);
      }
    }
    Numbers rising(scores.size());
    std::iota(rising.begin(), rising.end(), 0.0);
    QuantileOrder order(quantiles);
    order.sort(rising.data(), 1);
    Values outputs;
    for (size_t k = 0; k < scores.size(); ++k) outputs.push_back(scores[order.source(k)]);
    return outputs;
  }

  void count_votes(const WeightedVote& vote) {
    const Values votes =
        trees_.sum(0, count_, zeros(ensemble_.classes), {},
                   [&](size_t t, const FlatNode& leaf, Entries& entries) {
                     entries.push_back({static_cast<u32>(leaf.value), vote.weights[t]});
                   });
    const double scale = vote.vote_scale(ensemble_.classes, count_);
    Values scores;
    for (const Value each : votes) scores.push_back(each * scale);
    const Value position = likeliest(votes);
    add_classes(position, softmax(scores));
  }

  void take_median(const WeightedVote& vote) {
    const Values values = trees_.sum(0, count_, zeros(count_), {},
                                     [](size_t t, const FlatNode& leaf, Entries& entries) {
                                       entries.push_back({static_cast<u32>(t), leaf.value});
                                     });
    add_numbers({count_ == 1 ? values[0] : program_.add(Op::median, values, vote.weights)});
  }

  const Model& model_;
  const Ensemble& ensemble_;
  Program& program_;
  TreeExporter trees_;
  const size_t count_;
  const std::optional<Value> offset_;
};

}  // namespace

void translate_trees(const Model& model, const ExportedColumns& columns, Program& program) {
  std::optional<Value> offset;
  if (model.ensemble.outcome.has_offset) {
    const double position = static_cast<double>(program.add_input("offset", Kind::number));
    offset = program.add(Op::input, {}, {position});
  }
  const FeatureSteps features(program, model, columns);
  const auto outputs_of = [&](const Model& part) {
    Translator translator(part, features, offset, program);
    part.ensemble.combination->accept(translator);
    return std::exchange(program.outputs, {});
  };
  std::vector<ProgramOutput> outputs = outputs_of(model);
  // The first fallback has the last word, so it is applied last.
  const std::vector<Fallback>& fallbacks = model.ensemble.fallbacks;
  for (auto fallback = fallbacks.rbegin(); fallback != fallbacks.rend(); ++fallback) {
    const Feature& feature = model.feature(fallback->column);
    std::vector<std::pair<std::string, double>> known;
    for (const std::string& label : feature.levels) known.emplace_back(label, 0);
    const Value is_unseen = look_up(features[fallback->column], feature, std::move(known), 1,
                                    takes_missing(model.ensemble, *fallback));
    const std::vector<ProgramOutput> others = outputs_of(
        {model.type, model.parameters, model.schema, model.classes, *fallback->ensemble});
    for (size_t k = 0; k < outputs.size(); ++k) {
      outputs[k].value = if_above(is_unseen, program.constant(0), {&program, others[k].value},
                                  {&program, outputs[k].value})
                             .id;
    }
  }
  program.outputs = std::move(outputs);
}

}  // namespace vectorforge
