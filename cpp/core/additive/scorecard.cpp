#include "scorecard.hpp"

#include "../explain/term_table.hpp"
#include "../explain/wording.hpp"
#include "../support/text.hpp"
#include "card_cut.hpp"

namespace vectorforge {

namespace {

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
  if (given.empty()) {
    const Numbers& commoner = model.results.numbers_in("card.commoner");
    if (commoner.empty() || !std::isnan(commoner[0])) return commoner == Numbers{1};
    throw InputError(
        "one class has more rows and the other more weight, so say which one high scores stand "
        "for, as in good=" +
        quoted(model.classes.label(0)) + " or good=" + quoted(model.classes.label(1)));
  }
  if (given.size() > 1) throw InputError("good must be the label of one class, but has several");
  const std::optional<size_t> found = model.classes.find(as_class_label(model, given[0]));
  if (found) return *found;
  throw InputError("good must be " + quoted(model.classes.label(0)) + " or " +
                   quoted(model.classes.label(1)) + ", but is " + quoted(given[0]));
}

}  // namespace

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
  // `class_weight` has raised the second class's log-odds by this, and the card's odds are without
  // it.
  double shift = 0;
  for (const double own : model.results.numbers_in("card.class_shift")) shift = good ? own : -own;
  if (!(std::fabs(shift) < 1e4)) throw InputError("the model's class weights are not valid");
  const double base = whole(scale.number("points") + factor * sum.initial_scores[0] -
                            per_log_odds * (portable_log(scale.number("odds")) + shift));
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
