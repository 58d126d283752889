#include "scorecard.hpp"

#include "../data/class_order.hpp"
#include "../explain/term_table.hpp"
#include "../explain/wording.hpp"
#include "../support/text.hpp"
#include "../tree/statistics.hpp"
#include "../tree/traversal.hpp"

namespace vectorforge {

namespace {

// Besides one for missing values, and one for unseen labels.
constexpr size_t kMostIntervals = 6;
// A split must explain this much variance of the log-odds, which is about a point to either side.
constexpr double kLeastVariance = 5e-4;

// A term's tree with only the splits of highest gain.
struct CardCut {
  explicit CardCut(const FlatTree& tree) : statistics(tree, false), is_split(tree.nodes.size()) {
    std::vector<u32> open{0};
    for (size_t intervals = 1; !open.empty();) {
      const auto worth = [&](u32 i) {
        const FlatNode& node = tree.nodes[i];
        if (node.is_leaf()) return 0.0;
        const bool parts_gaps = node.has(FlatNode::by_subset) ? statistics.rows[i + node.link] == 0
                                                              : node.value == kInfinity;
        return parts_gaps ? kInfinity : statistics.gain[i] / statistics.weight[0];
      };
      const auto best = std::max_element(open.begin(), open.end(),
                                         [&](u32 a, u32 b) { return worth(a) < worth(b); });
      const u32 i = *best;
      if (worth(i) < kLeastVariance || (worth(i) < kInfinity && ++intervals > kMostIntervals))
        break;
      is_split[i] = 1, *best = i + 1, open.push_back(i + tree.nodes[i].link);
    }
    for (std::vector<u32> pending{0}; !pending.empty();) {
      const u32 i = kept.emplace_back(pending.back());
      pending.pop_back();
      if (is_split[i]) pending.insert(pending.end(), {i + tree.nodes[i].link, i + 1});
      if (!is_split[i]) leaves.push_back(i);
    }
  }

  // The position among `leaves` of the one that has this node of the whole tree.
  size_t interval_of(u32 node) const {
    return static_cast<size_t>(std::upper_bound(leaves.begin(), leaves.end(), node) -
                               leaves.begin()) -
           1;
  }

  const NodeStatistics statistics;
  std::vector<u8> is_split;
  std::vector<u32> kept, leaves;  // in preorder
};

// The change in the held-out loss from small changes to the intervals' log-odds, to second order.
// It takes the columns' intervals to be independent, which matters only to a term of that order.
class RoundingCost {
 public:
  explicit RoundingCost(const Record& results)
      : gradients_(results.numbers_in("card.gradient")),
        hessians_(results.numbers_in("card.hessian")) {}

  // The next term's changes, by interval. The first term is the base, which has one.
  void add(const Numbers& changes) {
    if (next_ + changes.size() > std::min(gradients_.size(), hessians_.size())) {
      cost_ = kMissing;
      return;
    }
    double shift = 0;
    for (const double change : changes) {
      cost_ += change * (gradients_[next_] + hessians_[next_] * change / 2);
      shift += change * hessians_[next_++];
    }
    cost_ += shift * shifts_ / hessians_[0], shifts_ += shift;
  }
  double total() const { return cost_; }

 private:
  const Numbers &gradients_, &hessians_;
  size_t next_ = 0;
  double cost_ = 0, shifts_ = 0;
};

// The class whose odds the points rise with. By default it is the commoner one.
size_t good_class(const Model& model, const Record& arguments) {
  const Texts given = texts_of(arguments, "good", "the label of a class");
  if (given.empty()) return model.results.numbers_in("card.commoner") == Numbers{1};
  const std::optional<size_t> found = model.classes.find(as_class_label(model, given[0]));
  if (found && given.size() == 1) return *found;
  throw InputError("good must be " + quoted(model.classes.label(0)) + " or " +
                   quoted(model.classes.label(1)) + ", but is " + quoted(given[0]));
}

}  // namespace

void measure_card(const TermFit& fit, const TermTreeSettings& settings, const Ensemble& ensemble,
                  const BoostingProblem& problem, Worker& worker, Record& results) {
  const Table& table = problem.data.set.table;
  std::vector<u32> rows;
  for (const Fold& fold : fit.holdout.parts)
    rows.insert(rows.end(), fold.held_out.begin(), fold.held_out.end());
  // Each fold makes a card of its own terms, which scores its held-out rows.
  std::vector<TermValues> cards;
  for (const TermValues& values : fit.by_fold) cards.push_back({values.starts, {}});
  std::vector<std::vector<size_t>> intervals;  // of the model's own card, by term and then by cell
  std::vector<size_t> counts;
  for (size_t t = 0; t < fit.terms.size() && !fit.terms[t].second; ++t) {
    std::vector<u32> examples(fit.terms[t].size());  // a row of each cell that has any
    for (const u32 row : problem.all.training) examples[fit.terms[t].cell_of()[row]] = row;
    const auto nodes_in = [&](const FlatTree& tree) {
      return find_leaves(tree, table, {examples.data(), examples.size()}, worker);
    };
    for (size_t k = 0; k < cards.size(); ++k) {
      const FlatTree tree =
          term_tree(fit.terms[t], fit.totals[t], fit.by_fold[k].tables[t], {}, settings).tree;
      const CardCut cut(tree);
      Numbers& values = cards[k].tables.emplace_back();
      for (const u32 node : nodes_in(tree))
        values.push_back(cut.statistics.value[cut.leaves[cut.interval_of(node)]]);
    }
    const CardCut cut(ensemble.trees[t]);
    counts.push_back(cut.leaves.size()), intervals.emplace_back();
    for (const u32 node : nodes_in(ensemble.trees[t]))
      intervals[t].push_back(cut.interval_of(node));
  }
  ScoredRows held = fit.held_out_scores(cards);
  results.numbers("card.interval_loss") = {fit.holdout.loss(*problem.objective, held, worker)};

  const Target& target = problem.labels.target();
  size_t seconds = 0;
  for (const u32 row : problem.all.training) seconds += target.class_of[row];
  const bool is_second =
      2 * seconds + first_class_is_positive(target.classes) > problem.all.training.size();
  results.numbers("card.commoner") = {static_cast<double>(is_second)};

  std::vector<GradientPair> pairs(held.count);
  problem.objective->gradients(held, 0, {0, held.count}, pairs.data());
  const double total = total_weight(held, fit.holdout.weights);
  const double sign = first_class_is_positive(target.classes) ? -1 : 1;
  Numbers gradients, hessians;
  const auto add_sums = [&](size_t count, auto interval_of) {
    const size_t first = gradients.size();
    gradients.resize(first + count), hessians.resize(first + count);
    for (size_t i = 0; i < rows.size(); ++i) {
      const double share = fit.holdout.weights[i] / total;
      gradients[first + interval_of(rows[i])] += sign * share * pairs[i].gradient;
      hessians[first + interval_of(rows[i])] += share * pairs[i].hessian;
    }
  };
  add_sums(1, [](u32) { return size_t{0}; });
  for (size_t t = 0; t < counts.size(); ++t)
    add_sums(counts[t], [&](u32 row) { return intervals[t][fit.terms[t].cell_of()[row]]; });
  results.numbers("card.gradient") = gradients, results.numbers("card.hessian") = hessians;
}

Model make_scorecard(const Model& model, const Record& arguments) {
  static const ParameterTable table{
      {"points", Parameter::number, 600, between(-1e9, 1e9), "The score at those odds."},
      {"odds", Parameter::number, 50, between(1e-9, 1e9), "The odds of the good class."},
      {"double", Parameter::number, 20, between(0.01, 1e6), "The points that double the odds."},
      {"good", Parameter::word, kNone, {}, "The class that high scores stand for."}};
  const std::vector<TermFeatures> terms = term_features(model);
  if (model.classes.size() != 2) {
    throw InputError(
        "a scorecard needs a model of two classes, but " +
        (model.classes.size()
             ? "y has " + std::to_string(model.classes.size())
             : "this one predicts numbers; for a y of 0 and 1, fit with mode=\"classification\""));
  }
  if (model.ensemble.outcome.has_offset)
    throw InputError("a scorecard needs a model without an offset");
  Parameters scale(table, arguments);
  const size_t good = good_class(model, arguments);
  const ScoreSum& sum = *model.ensemble.combined_by<ScoreSum>();
  const double per_log_odds = scale.number("double") / portable_log(2);
  const double factor = good == size_t{!sum.scores_first_class} ? per_log_odds : -per_log_odds;

  RoundingCost cost(model.results);
  Numbers changes;
  const auto whole = [&](double points) {
    changes.push_back((std::round(points) - points) / factor);
    return std::round(points) + 0.0;
  };
  const double base = whole(scale.number("points") + factor * sum.initial_scores[0] -
                            per_log_odds * portable_log(scale.number("odds")));
  cost.add(std::exchange(changes, {}));
  Ensemble card = start_ensemble(ScoreSum(Link::identity, {base}), nullptr, 0);
  card.features = model.ensemble.features;
  const Schema schema = card.features.describe_all(model.schema);
  Record results;
  for (size_t t = 0; t < terms.size() && !terms[t].second; ++t) {
    const FlatTree& tree = model.ensemble.trees[t];
    const CardCut cut(tree);
    TreeWriter writer(schema, tree.weight_exponent);
    bool has_points = false;
    for (const u32 i : cut.kept) {
      Node node;
      if (Subset subset; cut.is_split[i]) {
        node.rule = tree.rule(tree.nodes[i], subset), node.loss = cut.statistics.gain[i];
        writer.add_split(node);
        continue;
      }
      node.value = whole(factor * cut.statistics.value[i]), has_points |= node.value != 0;
      node.rows = static_cast<u32>(cut.statistics.rows[i]), node.weight = cut.statistics.weight[i];
      writer.add_leaf(node);
    }
    cost.add(std::exchange(changes, {}));
    if (!has_points) continue;
    card.trees.push_back(writer.finish());
    results.numbers("additive.first").push_back(terms[t].first);
    results.numbers("additive.second").push_back(kMissing);
  }
  if (card.trees.empty()) throw InputError("no column of this model earns a whole point");

  results.texts("card.classes") = {model.classes.label(good), model.classes.label(1 - good)};
  results.numbers("card.scale") = {scale.number("points"), scale.number("odds"),
                                   scale.number("double")};
  const Numbers& losses = model.results.numbers_in("additive.loss");
  const Numbers& cut_loss = model.results.numbers_in("card.interval_loss");
  if (!losses.empty() && !cut_loss.empty())
    results.numbers("card.loss") = {losses[0], losses.back(), cut_loss[0],
                                    cut_loss[0] + cost.total()};
  Record parameters;
  parameters.texts("mode") = {"regression"}, parameters.numbers("pairs") = {0};
  return {model.type, std::move(parameters), model.schema, {}, std::move(card), std::move(results)};
}

}  // namespace vectorforge
