#include "additive_boosting.hpp"

#include "../additive/card_measures.hpp"
#include "../additive/term_tree.hpp"
#include "../automatic/taming.hpp"
#include "../boosting/boosted_model.hpp"
#include "../boosting/request.hpp"
#include "../fitting/tree_parameters.hpp"
#include "../objectives/registry.hpp"
#include "../support/text.hpp"
#include "gradient_boosting.hpp"

namespace vectorforge {

namespace {

// Nobody could read more terms, and each takes two bytes for every row.
constexpr size_t kMostFeatures = 5000, kMostPairs = 1000;
// Neighbouring cells are joined where they differ by far less than one row could show.
constexpr double kLeastGain = 0.05;

ParameterTable additive_parameters() {
  // Terms are read on the scale of y, which a ranking and a loss function have no link to.
  Parameter loss = objective_parameter("loss");
  Texts& names = loss.range.words;
  for (const std::string name : {"lambdarank", kFunction})
    names.erase(std::remove(names.begin(), names.end(), name), names.end());
  loss.meaning.erase(loss.meaning.find(" A function"));
  const ParameterTable own{
      {"pairs", Parameter::integer, "auto", between(0, kMostPairs).or_word("auto"),
       "The most functions of two columns. \"auto\" takes those that stand out from chance."},
      loss,
      objective_parameter("quantile"),
      objective_parameter("tweedie_power"),
      shape_parameters(0, 1).back(),
      {"learning_rate", Parameter::number, 0.3, between(0.001, 1),
       "The share of its step that the term of highest gain takes in a round."},
      {"max_bins", Parameter::integer, 255, between(2, kMaxBins),
       "The most intervals of a numeric column."},
      seed_parameter(),
      n_jobs_parameter(),
      derive_parameter(),
      objective_parameter("huber_quantile"),
  };
  return concatenate({label_parameters("auto"), own});
}

// A power of two whose multiples add up exactly, as far as any sum of the terms can reach.
double exact_unit(const TermValues& values) {
  double reach = 0;
  for (const double start : values.starts) reach += std::fabs(start);
  for (const Numbers& table : values.tables) {
    const auto [low, high] = std::minmax_element(table.begin(), table.end());
    reach += std::max(-*low, *high);
  }
  return std::ldexp(1, std::max(exponent_above(reach) - 52, -1074));
}

Ensemble write_terms(const TermFit& terms, const BoostingProblem& problem, FitContext& fit,
                     Worker& worker) {
  const Objective& objective = *problem.objective;
  const Weights& weights = problem.data.weights;
  const TermTreeSettings settings{fit.schema, objective, weights.exponent,
                                  kLeastGain * terms.variance, exact_unit(terms.values)};
  Numbers starts = terms.values.starts;
  for (double& start : starts) start = std::round(start / settings.unit) * settings.unit;
  BoostedModel model(objective, starts, fit.target());
  Numbers& spreads = fit.results.numbers("additive.spread");
  for (size_t k = 0; k < terms.values.tables.size(); ++k) {
    std::vector<const Numbers*> by_fold;
    for (const TermValues& values : terms.by_fold) by_fold.push_back(&values.tables[k]);
    const size_t t = k / starts.size();
    TermTree own =
        term_tree(terms.terms[t], terms.totals[t], terms.values.tables[k], by_fold, settings);
    model.add(std::move(own.tree));
    spreads.insert(spreads.end(), own.spreads.begin(), own.spreads.end());
  }
  for (const TermShape& term : terms.terms) {
    fit.results.numbers("additive.first").push_back(term.first->feature);
    fit.results.numbers("additive.second").push_back(term.second ? term.second->feature : kMissing);
  }
  for (const double loss : terms.losses)
    fit.results.numbers("additive.loss").push_back(std::ldexp(loss, objective.exponents().loss));

  // A model must have a tree, even if no feature varies.
  for (size_t k = 0; terms.terms.empty() && k < starts.size(); ++k) {
    TreeWriter writer(fit.schema, 0);
    Node leaf;
    leaf.rows = static_cast<u32>(problem.data.weighted_rows), leaf.weight = leaf.rows;
    writer.add_leaf(leaf), model.add(writer.finish());
  }
  Ensemble ensemble = model.finish(std::max<size_t>(1, terms.terms.size()));
  if (fit.classes() == 2 && fit.labels.offsets.empty() && !terms.losses.empty())
    measure_card(terms, settings, ensemble, problem, worker, fit.results);
  return ensemble;
}

Ensemble fit_additive(FitContext& fit) {
  Parameters& parameters = fit.parameters;
  if (fit.schema.features.size() > kMostFeatures) {
    throw InputError("AdditiveBoosting takes at most " + std::to_string(kMostFeatures) +
                     " columns, but X has " + std::to_string(fit.schema.features.size()));
  }
  AdditiveOptions options{
      {}, parameters.number("learning_rate"), read_monotonic(parameters, fit.schema, fit.target())};
  if (parameters.is_word("pairs", "auto")) {
    parameters.word("pairs");
  } else {
    options.pairs = parameters.integer("pairs");
  }
  const NewObjective make_objective = [&fit] {
    return read_objective(fit.parameters, fit.target());
  };
  check_boosted_offsets(fit, *make_objective());

  Labels labels = fit.labels;
  if (const std::optional<Labels> tamed = tame_extremes(fit)) labels.weights = tamed->weights;
  ThreadPool pool(fit.runtime, 100 * fit.table.stored_cells());
  const BoostingProblem problem(fit.table, fit.schema, labels, make_objective,
                                parameters.integer("max_bins"), Random(parameters.integer("seed")),
                                pool);
  TermFit terms(problem, options, pool.caller());
  Ensemble ensemble = write_terms(terms, problem, fit, pool.caller());
  finish_booster(fit, ensemble);
  return ensemble;
}

CopiesAre copies_in_additive(const Parameters&, bool, bool) { return CopiesAre::merged; }

}  // namespace

Learner additive_boosting_learner() {
  return {"AdditiveBoosting",
          additive_parameters(),
          fit_additive,
          copies_in_additive,
          {/*several_targets=*/false, /*offsets=*/true, /*events=*/true},
          /*boosts_gradients=*/true,
          /*has_fallbacks=*/false};
}

}  // namespace vectorforge
