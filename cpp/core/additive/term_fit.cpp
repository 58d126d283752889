#include "term_fit.hpp"

namespace vectorforge {

namespace {

constexpr size_t kFolds = 8, kMostRounds = 3000;
// Pairs are sought among this many features, those whose own terms vary most.
constexpr size_t kMostPairedFeatures = 48;
constexpr size_t kPairCells = 32, kMostChosenPairs = 30;
// A term that may be dropped must lower the held-out loss by that of this many rows.
constexpr double kLeastTermGain = 4;
// A rough fit ends as soon as progress is slow.
constexpr StoppingRule kRoughFit{5, 0.02}, kFullFit{20, 2e-4};

// Each fold learns from most of the rows, so a large table needs few of them.
size_t used_folds(size_t rows) { return std::clamp<size_t>(160'000 / rows, 2, kFolds); }

double spread_of(const Numbers& values, const Numbers& rows) {
  double total = 0, sum = 0, squares = 0;
  for (size_t cell = 0; cell < values.size(); ++cell) {
    total += rows[cell], sum += rows[cell] * values[cell];
    squares += rows[cell] * values[cell] * values[cell];
  }
  return squares - sum * (sum / total);
}

}  // namespace

// Boosts the terms that there are, and goes back to the best round.
TermFit::Stage TermFit::run_stage(StoppingRule rule, Worker& worker) {
  const Objective& objective = *problem_.objective;
  ScoredRows held = holdout.start(problem_);
  History history(objective, {});
  const auto record_loss = [&] {
    for (size_t k = 0; k < holdout.parts.size(); ++k)
      holdout.copy_scores(k, boosters_[k].rows(), held);
    update_predictions(objective, held, worker);
    history.add_validation(held, holdout.weights, worker);
  };
  const auto grow = [&](size_t round) {
    // The first steps are short, since the hessians of a constant are a poor guide.
    const double rate = options_.learning_rate * std::min(1.0, static_cast<double>(round) / 4);
    worker.pool.for_each(worker, boosters_.size(),
                         [&](Worker& helper, size_t k) { boosters_[k].grow(rate, helper); });
    record_loss();
  };
  EarlyStopping stopping(rule, 0);
  std::vector<TermValues> best(boosters_.size());
  const auto keep_if_best = [&](size_t round) {
    for (size_t k = 0; stopping.best() == round && k < best.size(); ++k)
      best[k] = boosters_[k].values();
    return true;
  };
  record_loss(), keep_if_best(0);
  run_rounds(kMostRounds, grow, history, stopping, keep_if_best);
  restore(best, worker);
  return {std::move(best), history.error(0), history.error(stopping.best()), stopping.best()};
}

void TermFit::restore(const std::vector<TermValues>& state, Worker& worker) {
  for (size_t k = 0; k < state.size(); ++k) boosters_[k].restore(state[k], worker);
}

// A constrained feature is in no pair, so that its own term says all that it does.
void TermFit::add_pairs(Worker& worker) {
  const size_t outputs = problem_.outputs(), singles = terms.size();
  const auto has_fewer_rows = [](const Fold& a, const Fold& b) {
    return a.training.size() < b.training.size();
  };
  const auto& folds = holdout.parts;
  TermBooster& booster = boosters_[static_cast<size_t>(
      std::max_element(folds.begin(), folds.end(), has_fewer_rows) - folds.begin())];
  const std::vector<Numbers>& tables = booster.values().tables;
  std::vector<std::pair<double, size_t>> ranked;
  for (size_t t = 0; t < singles; ++t) {
    if (!options_.monotonic.empty() && options_.monotonic[axes[t].feature] != 0) continue;
    double spread = 0;
    for (size_t k = 0; !tables.empty() && k < outputs; ++k)
      spread += spread_of(tables[t * outputs + k], axes[t].rows);
    if (spread > 0 || !axes[t].has_many_categories) ranked.emplace_back(-spread, t);
  }
  std::sort(ranked.begin(), ranked.end());
  ranked.resize(std::min(ranked.size(), kMostPairedFeatures));
  std::sort(ranked.begin(), ranked.end(),
            [](const auto& a, const auto& b) { return a.second < b.second; });

  std::vector<std::pair<const Axis*, const Axis*>> pairs;
  const size_t first_axis = axes.size();
  for (const auto& [spread, t] : ranked) {
    if (!axes.emplace_back(axes[t], kPairCells).varies()) axes.pop_back();
  }
  for (size_t a = first_axis; a < axes.size(); ++a) {
    for (size_t b = a + 1; b < axes.size(); ++b) pairs.emplace_back(&axes[a], &axes[b]);
  }
  const Numbers gains = booster.assess(pairs, worker);
  std::vector<size_t> order(pairs.size());
  std::iota(order.begin(), order.end(), size_t{0});
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return gains[a] > gains[b]; });
  order.resize(std::min(order.size(), options_.pairs.value_or(kMostChosenPairs)));
  // The best of so many pairs gains about this much by chance.
  const double chance = 2 * portable_log(static_cast<double>(pairs.size() + 1)) + 4;
  for (const size_t k : order) {
    if (options_.pairs || gains[k] > chance) terms.emplace_back(*pairs[k].first, *pairs[k].second);
  }
}

// Pairs join once the single features are fitted. But by then those may have taken up, as wiggles,
// what is really an interaction. So a second try lets the pairs join early, and the better one
// wins.
void TermFit::fit_terms(Worker& worker) {
  const size_t singles = terms.size();
  const Stage rough = run_stage(kRoughFit, worker), alone = run_stage(kFullFit, worker);
  Stage best = alone;
  std::deque<TermShape> best_terms = terms;
  for (const Stage* start : {&alone, &rough}) {
    if (options_.pairs == size_t{0} || (start == &rough && alone.rounds <= kRoughFit.patience))
      break;
    terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(singles), terms.end());
    restore(start->values, worker), add_pairs(worker);
    if (terms.size() == singles) continue;
    Stage paired = run_stage(kFullFit, worker);
    if (paired.last_loss < best.last_loss) best = std::move(paired), best_terms = terms;
  }
  terms = std::move(best_terms);
  restore(best.values, worker);
  losses = {rough.first_loss, alone.last_loss, best.last_loss};
}

void TermFit::merge_folds() {
  const size_t outputs = problem_.outputs();
  const auto completed = [&](TermValues own) {
    while (own.tables.size() < terms.size() * outputs)
      own.tables.emplace_back(terms[own.tables.size() / outputs].size());
    return own;
  };
  for (size_t k = 0; k < holdout.parts.size(); ++k) {
    by_fold.push_back(completed(boosters_[k].values()));
    variance += boosters_[k].variance() / static_cast<double>(holdout.parts.size());
  }
  values = completed(by_fold.size() < boosters_.size() ? boosters_.back().values()
                                                       : TermValues{problem_.initial_scores, {}});
  for (size_t k = 0; by_fold.size() == boosters_.size() && k < by_fold.size(); ++k) {
    for (size_t t = 0; t < values.tables.size(); ++t) {
      for (size_t cell = 0; cell < values.tables[t].size(); ++cell)
        values.tables[t][cell] += by_fold[k].tables[t][cell] / static_cast<double>(by_fold.size());
    }
  }
}

// Adds `sign` times what a term gives to the held-out rows of each fold.
void TermFit::add_term(size_t t, double sign, const std::vector<TermValues>& of_folds,
                       ScoredRows& held) const {
  const size_t outputs = problem_.outputs();
  const u16* cells = terms[t].cell_of();
  for (size_t output = 0; output < outputs; ++output) {
    double* score = held.scores.data() + output * held.count;
    for (size_t k = 0; k < of_folds.size(); ++k) {
      const Numbers& table = of_folds[k].tables[t * outputs + output];
      for (const u32 row : holdout.parts[k].held_out) *score++ += sign * table[cells[row]];
    }
  }
}

ScoredRows TermFit::held_out_scores(const std::vector<TermValues>& of_folds) const {
  ScoredRows held = holdout.start(problem_);
  for (size_t output = 0; output < problem_.outputs(); ++output) {
    double* score = held.scores.data() + output * held.count;
    for (size_t k = 0; k < of_folds.size(); ++k) {
      const double shift = of_folds[k].starts[output] - problem_.initial_scores[output];
      for (size_t i = 0; i < holdout.parts[k].held_out.size(); ++i) *score++ += shift;
    }
  }
  // A scorecard has no tables for the pairs.
  const size_t tables = of_folds.empty() ? 0 : of_folds[0].tables.size();
  for (size_t t = 0; t < tables / problem_.outputs(); ++t) add_term(t, 1, of_folds, held);
  return held;
}

// From the last on, a chosen pair or a term of many categories goes unless the held-out rows
// clearly miss it. So the labels of an identifier are not kept.
void TermFit::drop_idle_terms(Worker& worker) {
  const size_t outputs = problem_.outputs();
  const auto loss_of = [&](ScoredRows& rows) {
    worker.tick(rows.count);
    return holdout.loss(*problem_.objective, rows, worker);
  };
  ScoredRows held = held_out_scores(by_fold);
  const size_t all_terms = terms.size();
  const double least = kLeastTermGain / static_cast<double>(problem_.data.weighted_rows);
  for (size_t t = terms.size(); t-- > 0;) {
    if (terms[t].second ? options_.pairs.has_value() : !terms[t].first->has_many_categories)
      continue;
    ScoredRows without = held;
    add_term(t, -1, by_fold, without);
    const double loss = loss_of(without);
    if (loss - losses.back() > least * std::fabs(losses.back())) continue;
    losses.back() = loss, held = std::move(without);
    const auto first = static_cast<std::ptrdiff_t>(t * outputs),
               last = first + static_cast<std::ptrdiff_t>(outputs);
    for (TermValues& own : by_fold)
      own.tables.erase(own.tables.begin() + first, own.tables.begin() + last);
    values.tables.erase(values.tables.begin() + first, values.tables.begin() + last);
    terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(t));
    totals.erase(totals.begin() + static_cast<std::ptrdiff_t>(t));
  }
  if (terms.size() == all_terms) return;
  held = held_out_scores(by_fold);  // the subtractions leave rounding errors
  losses.back() = loss_of(held);
}

// Quantiles that were fitted to some rows lie too close to the middle of others. So each intercept
// moves to where the held-out rows put it.
void TermFit::calibrate_quantiles(Worker& worker) {
  const Objective& objective = *problem_.objective;
  const ScoredRows held = held_out_scores(by_fold);
  const std::vector<u32> rows = weighted_rows(holdout.weights, held.count);
  for (size_t output = 0; output < values.starts.size(); ++output) {
    WeightedValues residuals;
    weigh_values({rows.data(), rows.size()}, holdout.weights, residuals,
                 [&](u32 row) { return objective.residual(held, row, output); });
    values.starts[output] += objective.refit_leaf(residuals, output, worker);
  }
}

TermFit::TermFit(const BoostingProblem& problem, const AdditiveOptions& options, Worker& worker)
    : holdout(problem, problem.folds(kFolds, used_folds(problem.data.weighted_rows), worker)),
      problem_(problem),
      options_(options) {
  for (u32 j = 0; j < problem.data.set.features(); ++j) {
    if (!axes.emplace_back(problem.data, j).varies()) axes.pop_back();
    worker.tick(4 * problem.start.count);
  }
  for (const Axis& axis : axes) terms.emplace_back(axis);
  for (const Fold& fold : holdout.parts)
    boosters_.emplace_back(problem, fold, terms, options.monotonic, worker);
  if (!boosters_.empty()) {
    if (!problem.labels.times.empty())
      boosters_.emplace_back(problem, problem.all, terms, options.monotonic, worker);
    fit_terms(worker);
  }
  merge_folds();
  for (const TermShape& term : terms)
    totals.emplace_back(term, problem.data.weights, problem.start.count);
  centre_terms(terms, totals, values);
  for (TermValues& own : by_fold) centre_terms(terms, totals, own);
  if (losses.empty()) return;
  drop_idle_terms(worker);
  if (terms.empty() || !terms.back().second) losses[1] = losses[2];
  if (!problem.objective->quantiles().empty()) calibrate_quantiles(worker);
}

}  // namespace vectorforge
